#pragma once

#include <array>
#include <span>
#include <string_view>

#include "core/covers.h"
#include "pipeline/results.h"

// Paints covers: soft-edged ovals.
namespace facetally {

inline constexpr std::array<std::string_view, 3> kStyleNames{"blur", "mosaic", "solid"};
// Throws for any other name.
CoverStyle StyleNamed(std::string_view name);

// The box to hide for a detected face whose head leans by that much.
cv::Rect2f BoxToCover(const cv::Rect2f& face, float tilt);

void Paint(std::span<const Plane> planes, const Covers& covers);
// The picture in BGR, with its covers.
cv::Mat Covered(const Picture& picture, const Covers& covers);

// Whether that face of the frame lies under a cover.
bool IsHidden(const FrameResult& result, const FaceResult& face);
// A small picture of it as the frame may be shown, with its own cover and its neighbours'.
cv::Mat ShownCrop(const FrameResult& result, const FaceResult& face);

}  // namespace facetally
