#pragma once

#include <filesystem>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/detection.h"
#include "inference/runtime.h"

namespace facetally {

// Finds faces in one image at its own scale. Any number of threads may share a detector.
class Detector {
 public:
  virtual ~Detector() = default;

  // Every face that scores 0.5 or more, the best first. The sides of `bgr` are multiples of 32.
  // Faces under `min_side_px` are of no interest, which saves some detectors work.
  virtual std::vector<Detection> Detect(const cv::Mat& bgr, int min_side_px) const = 0;

  // Keeps whatever Detect readies for that size, until the result goes.
  virtual std::shared_ptr<void> Hold(cv::Size /*size*/) const { return nullptr; }

  // Whether it scores an upright face reliably higher than a tilted one.
  virtual bool tells_tilt() const { return false; }

  // What runs its network, if it has one.
  virtual std::string back_end() const { return ""; }

  // Does now whatever would delay the first Detect at a size that is held.
  virtual void Prepare(cv::Size size) const = 0;
  // The same for one thread only.
  virtual void PrepareOne(cv::Size /*size*/) const {}
};

// `identity` differs whenever the file's bytes do.
std::unique_ptr<Detector> MakeYuNet(const std::filesystem::path& onnx_file,
                                    const std::string& identity, const RuntimeOptions& runtime);
std::unique_ptr<Detector> MakeViolaJones(const std::filesystem::path& cascade_file,
                                         const RuntimeOptions& runtime);

// Keeps the best of each group of boxes that show one face, and sorts by score.
std::vector<Detection> SuppressOverlaps(std::vector<Detection> faces);

}  // namespace facetally
