#pragma once

#include <span>

#include "pipeline/results.h"

// Paints the covers that a plan asks for.
namespace facetally {

// The picture in BGR, with nothing left of those areas but four colours each.
cv::Mat Covered(const Picture& picture, std::span<const cv::Rect> areas);

// Whether that face of the frame lies under a cover.
bool IsHidden(const FrameResult& result, const FaceResult& face);
// A small picture of it as the frame may be shown, with its own cover and its neighbours'.
cv::Mat ShownCrop(const FrameResult& result, const FaceResult& face);

}  // namespace facetally
