#pragma once

#include <array>
#include <span>
#include <vector>

#include "face/search.h"

// Heads that lean, and pictures that lie on their side. The detector finds a head within about 25
// degrees of upright, and puts its landmarks level whatever the tilt, so the only way to tell a
// tilt is to turn the picture and compare scores.
namespace facetally {

// With the upright view, the first two cover every tilt up to this.
inline constexpr float kMostLeaning = 66;
inline constexpr std::array<float, 2> kLeaningTilts{-45, 45};
inline constexpr std::array<float, 3> kLyingTilts{90, 180, -90};

// The detector gives the first score to few things but a face that stands upright in its window,
// and the second to none.
inline constexpr float kSureScore = 0.87F;
inline constexpr float kPlainScore = 0.9F;

// The face at the tilt that suits it best, which may be upside down. Its score is SearchNear's, or
// 0 if that finds nothing.
Detection Straightened(const Detector& detector, const Picture& picture, Detection face);

// The faces that are sure at one of those tilts, in a view of `side_px`.
std::vector<Detection> SearchTilted(const Detector& detector, const Picture& picture,
                                    std::span<const float> tilts, int side_px);

// The turn, clockwise in degrees, that would stand a picture's faces up: 90, 180, 270, or 0 if
// none lies that way.
int RotationThatHelps(const Detector& detector, const Picture& picture);

}  // namespace facetally
