#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

#include "core/picture.h"

namespace facetally {

// Whether the source is a still picture, judged by its first bytes and not by its name.
bool IsPhoto(const std::string& source);

// The photo, turned upright by its EXIF orientation.
Picture ReadPhoto(const std::string& file);

std::string EncodeJpeg(const cv::Mat& bgr);
// Empty if the bytes are no picture.
cv::Mat DecodeJpeg(const std::string& bytes);

}  // namespace facetally
