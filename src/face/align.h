#pragma once

#include <opencv2/core/mat.hpp>

#include "core/detection.h"

namespace facetally {

// The rotation, uniform scale and shift that take `from` closest to `to`, in least squares.
cv::Matx23f FitSimilarity(const Landmarks& from, const Landmarks& to);

// The nose's offset from between the eyes, in eye distances; 0 without landmarks.
double TurnOf(const Detection& face);

// The face as a square of `size_px`. With landmarks, they are moved onto the five-point template
// that ArcFace-style networks are trained on; without, the box is scaled.
cv::Mat Align(const cv::Mat& bgr, const Detection& face, int size_px);

}  // namespace facetally
