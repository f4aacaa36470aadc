#include "core/picture.h"

#include <opencv2/imgproc.hpp>
#include <utility>

namespace facetally {
namespace {

// The part of a region that lies inside the picture, and its place in the scaled crop.
struct Placement {
  cv::Rect from;
  cv::Rect to;
};

Placement Place(const cv::Rect& region, const cv::Rect& bounds, cv::Size size) {
  const cv::Rect from = region & bounds;
  if (from.empty()) return {};
  const auto scaled = [&](cv::Point point) {
    return cv::Point(cvRound(1.0 * (point.x - region.x) * size.width / region.width),
                     cvRound(1.0 * (point.y - region.y) * size.height / region.height));
  };
  return {from, cv::Rect(scaled(from.tl()), scaled(from.br()))};
}

cv::Mat Scaled(const cv::Mat& image, cv::Size size, Interpolation interpolation) {
  if (image.size() == size) return image;
  const bool average = interpolation == Interpolation::kSmooth && size.width < image.cols;
  cv::Mat scaled;
  cv::resize(image, scaled, size, 0, 0, average ? cv::INTER_AREA : cv::INTER_LINEAR);
  return scaled;
}

}  // namespace

Picture::Picture(cv::Mat bgr) : planes_{std::move(bgr), cv::Mat(), cv::Mat()} {}

Picture::Picture(std::array<cv::Mat, 3> yuv, const cv::Matx34f& to_bgr,
                 std::shared_ptr<const void> owner, Transfer transfer)
    : planes_(std::move(yuv)), to_bgr_(to_bgr), transfer_(transfer), owner_(std::move(owner)) {}

cv::Mat Picture::Crop(const cv::Rect& region, cv::Size size, Interpolation interpolation) const {
  cv::Mat crop = cv::Mat::zeros(size, CV_8UC3);
  const auto [from, to] = Place(region, bounds(), size);
  if (to.empty()) return crop;
  const cv::Mat first = Scaled(planes_[0](from), to.size(), interpolation);
  if (!is_yuv()) {
    first.copyTo(crop(to));
    return crop;
  }
  const cv::Rect chroma(cv::Point(from.x / 2, from.y / 2),
                        cv::Point((from.br().x + 1) / 2, (from.br().y + 1) / 2));
  const std::array planes{first, Scaled(planes_[1](chroma), to.size(), interpolation),
                          Scaled(planes_[2](chroma), to.size(), interpolation)};
  cv::Mat yuv;
  cv::merge(planes.data(), planes.size(), yuv);
  cv::transform(yuv, crop(to), to_bgr_);
  if (transfer_ != Transfer::kStandard) ToneMapped(crop(to), transfer_).copyTo(crop(to));
  return crop;
}

cv::Mat Picture::Crop(const cv::Rect& region, cv::Size size, Interpolation interpolation,
                      float tilt) const {
  if (tilt == 0) return Crop(region, size, interpolation);
  const cv::Point2f centre = cv::Point2f(region.tl() + region.br()) / 2;
  const cv::Rect around = cv::RotatedRect(centre, region.size(), tilt).boundingRect2f();
  const double scale = 1.0 * size.width / region.width;
  const cv::Mat upright = Crop(around, cv::Size(cv::Size2d(around.size()) * scale), interpolation);
  const cv::Point2f pivot = (centre - cv::Point2f(around.tl())) * scale - cv::Point2f(0.5F, 0.5F);
  const double cosine = std::cos(tilt * CV_PI / 180);
  const double sine = std::sin(tilt * CV_PI / 180);
  const cv::Point2d half((size.width - 1) / 2.0, (size.height - 1) / 2.0);
  const cv::Matx23d to_upright(cosine, -sine, pivot.x - cosine * half.x + sine * half.y,  //
                               sine, cosine, pivot.y - sine * half.x - cosine * half.y);
  cv::Mat crop;
  cv::warpAffine(upright, crop, to_upright, size, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
  return crop;
}

Picture Picture::Rotated(int degrees) const {
  Picture rotated = *this;
  if (degrees == 0) return rotated;
  for (cv::Mat& plane : rotated.planes_) {
    if (!plane.empty()) cv::rotate(std::exchange(plane, {}), plane, degrees / 90 - 1);
  }
  rotated.owner_.reset();
  return rotated;
}

cv::Mat Picture::CropGrey(const cv::Rect& region, cv::Size size,
                          Interpolation interpolation) const {
  cv::Mat crop = cv::Mat::zeros(size, CV_8UC1);
  const auto [from, to] = Place(region, bounds(), size);
  if (to.empty()) return crop;
  const cv::Mat first = Scaled(planes_[0](from), to.size(), interpolation);
  if (is_yuv()) {
    first.copyTo(crop(to));
  } else {
    cv::cvtColor(first, crop(to), cv::COLOR_BGR2GRAY);
  }
  return crop;
}

}  // namespace facetally
