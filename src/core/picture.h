#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <opencv2/core/mat.hpp>

#include "core/tone_map.h"

namespace facetally {

enum class Interpolation : std::uint8_t {
  kFast,    // Bilinear. Costs by the pixels produced; good enough to find faces in.
  kSmooth,  // Area averaging. Costs by the pixels read; for faces that are recognised or kept.
};

// An upright, immutable picture with square pixels. Video stays in the decoder's YUV planes, and
// only the pixels that somebody asks for are scaled and converted. Copies share their pixels, and
// any number of threads may read.
class Picture {
 public:
  Picture() = default;
  explicit Picture(cv::Mat bgr);
  // 8-bit 4:2:0 planes that `owner` keeps alive; `to_bgr` maps (Y, U, V, 1) to (B, G, R).
  // HDR is tone-mapped as it is cropped.
  Picture(std::array<cv::Mat, 3> yuv, const cv::Matx34f& to_bgr, std::shared_ptr<const void> owner,
          Transfer transfer = Transfer::kStandard);

  cv::Size size() const { return planes_[0].size(); }
  cv::Rect bounds() const { return {{}, size()}; }

  // `region` scaled to `size`, in BGR. What lies outside the picture is black.
  cv::Mat Crop(const cv::Rect& region, cv::Size size, Interpolation interpolation) const;
  // The same for a region that leans clockwise about its centre by `tilt` degrees.
  cv::Mat Crop(const cv::Rect& region, cv::Size size, Interpolation interpolation,
               float tilt) const;
  // An upright region in grey, in the source's own range of levels.
  cv::Mat CropGrey(const cv::Rect& region, cv::Size size, Interpolation interpolation) const;
  // A copy of the whole picture.
  cv::Mat Bgr() const { return Crop(bounds(), size(), Interpolation::kFast); }

  // Turned clockwise by 0, 90, 180 or 270 degrees.
  Picture Rotated(int degrees) const;

 private:
  bool is_yuv() const { return !planes_[1].empty(); }

  std::array<cv::Mat, 3> planes_;  // Y, U and V, or BGR and two empty ones.
  cv::Matx34f to_bgr_;
  Transfer transfer_ = Transfer::kStandard;
  std::shared_ptr<const void> owner_;
};

}  // namespace facetally
