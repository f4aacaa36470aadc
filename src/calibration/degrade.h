#pragma once

#include <array>
#include <cstdint>
#include <opencv2/core/mat.hpp>

namespace facetally {

// How cameras spoil a face. Labelled folders mostly hold good photos, and a pack must also know
// what its distances mean between bad ones.
enum class Degradation : std::uint8_t { kDistant, kSideLit, kMasked, kShaken };

inline constexpr std::array kDegradations{Degradation::kDistant, Degradation::kSideLit,
                                          Degradation::kMasked, Degradation::kShaken};

// A photo of the face in a crop from CropFace. The seed decides how badly it is spoilt.
cv::Mat Degraded(const cv::Mat& crop, Degradation kind, std::uint64_t seed);

}  // namespace facetally
