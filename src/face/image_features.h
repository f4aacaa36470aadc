#pragma once

#include <opencv2/core/mat.hpp>

#include "core/embedding.h"

// The DELM paper's hand-made features of an 8-bit grey image. Each is shifted to zero mean and
// scaled to unit length, without which DELM loses much of its accuracy.
namespace facetally {

// The grey levels, row by row.
Embedding PixelFeature(const cv::Mat& grey);

// The exception: the levels as they are, from 0 to 1, for classifiers that scale their own input.
std::vector<float> RawPixels(const cv::Mat& grey);

// PixelFeature after histogram equalisation.
Embedding EqualisedPixelFeature(const cv::Mat& grey);

// Square roots of the histograms of the 58 uniform local binary patterns, in each cell of a 4x4
// grid: 928 numbers.
Embedding LbpFeature(const cv::Mat& grey);

}  // namespace facetally
