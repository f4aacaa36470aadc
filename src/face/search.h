#pragma once

#include <optional>
#include <vector>

#include "core/picture.h"
#include "face/detector.h"

// Where, and at what scale, a detector is pointed at a picture. Input shapes are kept few, because
// each costs a compilation. Results are in pixels of the picture.
namespace facetally {

// All of a video frame, scaled down to at most `long_side_px`.
std::vector<Detection> SearchFrame(const Detector& detector, const Picture& picture,
                                   int long_side_px);

// The face closest to where one is expected, from a small window: a twentieth of the cost.
std::optional<Detection> SearchNear(const Detector& detector, const Picture& picture,
                                    const cv::Rect2f& expected);

// While these live, the detector keeps what it has readied: for the sizes that all searches share,
// and for SearchFrame on frames of one size.
using HeldSizes = std::vector<std::shared_ptr<void>>;
HeldSizes HoldSharedSizes(const Detector& detector);
HeldSizes HoldFrameSizes(const Detector& detector, cv::Size frame, int long_side_px);

// Readies the detector for SearchFrame and SearchNear on frames of that size.
void PrepareSearches(const Detector& detector, cv::Size frame, int long_side_px);

// A photo at several scales, from a face that fills it to the small ones in a crowd.
std::vector<Detection> SearchPhoto(const Detector& detector, const Picture& picture);

// The face that overlaps `box` most, if any shows the same face.
std::optional<Detection> FaceAt(const std::vector<Detection>& faces, const cv::Rect2f& box);

}  // namespace facetally
