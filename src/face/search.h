#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/picture.h"
#include "face/detector.h"

// Pointing a detector at a part of a picture. Results are in pixels of the picture.
namespace facetally {

// The shapes of the detector's input. They are few and fixed, because each costs a compilation and
// memory for as long as it is in use.
inline constexpr int kWindowPx = 96;
inline constexpr int kOverviewPx = 320;
inline constexpr int kPhotoTilePx = 640;
inline constexpr int kFrameTileLongPx = 352;
inline constexpr int kFrameTileShortPx = 192;

inline constexpr int kFinestSearchPx = 4096;  // A larger picture is searched at this long side.

// A region, and the size that the detector sees it at.
struct View {
  cv::Rect region;
  cv::Size size;
  float tilt = 0;  // That of the heads which stand upright in it.
  Interpolation interpolation = Interpolation::kFast;
  bool tile = false;  // A face on its edge is left to a neighbour, or a coarser view.
};

std::vector<Detection> Search(const Detector& detector, const Picture& picture, const View& view);
// The faces of each view, on several threads.
std::vector<std::vector<Detection>> SearchEach(const Detector& detector, const Picture& picture,
                                               std::span<const View> views);

// Adds `more`, and keeps one box a face. Throws past the limit on faces.
void AddFaces(std::vector<Detection>& faces, const std::vector<Detection>& more);

// All of a picture in a view of that size, in which it is never enlarged.
View WholeView(cv::Size picture, cv::Size size);
// The same in a view that is just large enough, at up to `long_side_px`. Its shape is its own.
View FittedView(cv::Size picture, int long_side_px);
// All of a picture with a border, without which a face that fills it is not found.
View Overview(cv::Size picture, float tilt);
// All of a picture in a square, for heads with that tilt.
View TiltedView(cv::Size picture, int side_px, float tilt);

// The face closest to where one is expected, from a small window: a twentieth of the cost.
std::optional<Detection> SearchNear(const Detector& detector, const Picture& picture,
                                    const cv::Rect2f& expected, float tilt);

// While these live, the detector keeps what it has readied for the fixed shapes.
using HeldSizes = std::vector<std::shared_ptr<void>>;
HeldSizes HoldSharedSizes(const Detector& detector);

// The face that overlaps `box` most, if any shows the same face.
std::optional<Detection> FaceAt(const std::vector<Detection>& faces, const cv::Rect2f& box);

}  // namespace facetally
