#pragma once

#include <vector>

#include "facetally/engine.h"
#include "media/input/media.h"
#include "pipeline/results.h"

// Between the public types and the engine's own.
namespace facetally {

// These two throw unless the pixels are 8-bit BGR, and within the limits. They are not copied.
Picture PictureOf(const cv::Mat& image);
Media MediaOf(const Input& input);

int CheckedRotation(int degrees);

std::vector<Face> PublicFaces(const FrameResult& result);
std::vector<Face> PublicFaces(const Identities& identities);

}  // namespace facetally
