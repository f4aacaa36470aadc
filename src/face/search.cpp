#include "face/search.h"

#include <algorithm>
#include <complex>
#include <numbers>

#include "core/limits.h"
#include "util/error.h"
#include "util/isolated_for.h"

namespace facetally {
namespace {

constexpr float kWindowScale = 2;
constexpr float kOverviewBorder = 1.28F;
constexpr int kSizeStepPx = 32;
constexpr float kInsideTile = 0.8F;  // The share of a face's side that a tile must show.

std::complex<float> TurnBy(float degrees) {
  return std::polar(1.0F, degrees * std::numbers::pi_v<float> / 180);
}

std::vector<Detection> Look(const Detector& detector, const Picture& picture, const View& view,
                            int min_side_px) {
  std::vector<Detection> faces = detector.Detect(
      picture.Crop(view.region, view.size, view.interpolation, view.tilt), min_side_px);
  const cv::Size2f size = view.size;
  const cv::Rect2f region = view.region;
  const cv::Point2f scale(region.width / size.width, region.height / size.height);
  const auto back = [&, turn = TurnBy(view.tilt)](cv::Point2f point) {
    const std::complex<float> offset = turn * std::complex((point.x - size.width / 2) * scale.x,
                                                           (point.y - size.height / 2) * scale.y);
    return Centre(region) + cv::Point2f(offset.real(), offset.imag());
  };
  for (Detection& face : faces) {
    const cv::Point2f half(face.box.width * scale.x / 2, face.box.height * scale.y / 2);
    const cv::Point2f centre = back(Centre(face.box));
    face.box = {centre - half, centre + half};
    face.tilt = view.tilt;
    if (face.landmarks) std::ranges::transform(*face.landmarks, face.landmarks->begin(), back);
  }
  std::erase_if(faces, [&](const Detection& face) {
    const cv::Rect middle = SquareAround(face.box, kInsideTile) & picture.bounds();
    return !picture.bounds().contains(Centre(face.box)) ||
           (view.tile && (middle & view.region) != middle);
  });
  return faces;
}

std::optional<Detection> Closest(const std::vector<Detection>& faces, const cv::Rect2f& box) {
  const auto best = std::ranges::max_element(
      faces, {}, [&](const Detection& face) { return Overlap(face.box, box); });
  return best == faces.end() ? std::nullopt : std::optional(*best);
}

View ViewAtScale(cv::Size size, double scale) {
  return {{0, 0, cvRound(size.width / scale), cvRound(size.height / scale)}, size};
}

}  // namespace

std::vector<Detection> Search(const Detector& detector, const Picture& picture, const View& view) {
  return Look(detector, picture, view, 0);
}

std::vector<std::vector<Detection>> SearchEach(const Detector& detector, const Picture& picture,
                                               std::span<const View> views) {
  std::vector<std::vector<Detection>> found(views.size());
  IsolatedFor(views.size(), [&](std::size_t i) { found[i] = Search(detector, picture, views[i]); });
  return found;
}

void AddFaces(std::vector<Detection>& faces, const std::vector<Detection>& more) {
  faces.insert(faces.end(), more.begin(), more.end());
  faces = SuppressOverlaps(std::move(faces));
  if (std::ssize(faces) > kMaxFaces) {
    throw BadInput("a picture has more than the limit of {} faces; crop it into parts", kMaxFaces);
  }
}

View WholeView(cv::Size picture, cv::Size size) {
  return ViewAtScale(
      size, std::min({1.0, 1.0 * size.width / picture.width, 1.0 * size.height / picture.height}));
}

View FittedView(cv::Size picture, int long_side_px) {
  const double scale = std::min(1.0, 1.0 * long_side_px / std::max(picture.width, picture.height));
  const auto padded = [&](int side) {
    return (std::max(1, cvRound(side * scale)) + kSizeStepPx - 1) / kSizeStepPx * kSizeStepPx;
  };
  return ViewAtScale({padded(picture.width), padded(picture.height)}, scale);
}

View Overview(cv::Size picture, float tilt) {
  return {SquareAround(cv::Rect({}, picture), kOverviewBorder),
          {kOverviewPx, kOverviewPx},
          tilt,
          Interpolation::kSmooth};
}

View TiltedView(cv::Size picture, int side_px, float tilt) {
  const cv::Rect2f turned = cv::RotatedRect({}, picture, tilt).boundingRect2f();
  const int side = std::max(side_px, cvRound(LongSide(turned)));
  return {{(picture.width - side) / 2, (picture.height - side) / 2, side, side},
          {side_px, side_px},
          tilt};
}

std::optional<Detection> SearchNear(const Detector& detector, const Picture& picture,
                                    const cv::Rect2f& expected, float tilt) {
  const View window{SquareAround(expected, kWindowScale), {kWindowPx, kWindowPx}, tilt};
  return Closest(Look(detector, picture, window, kWindowPx / 3), expected);
}

HeldSizes HoldSharedSizes(const Detector& detector) {
  HeldSizes held{detector.Hold({kFrameTileLongPx, kFrameTileShortPx}),
                 detector.Hold({kFrameTileShortPx, kFrameTileLongPx})};
  for (const int side : {kWindowPx, kOverviewPx, kPhotoTilePx})
    held.push_back(detector.Hold({side, side}));
  return held;
}

std::optional<Detection> FaceAt(const std::vector<Detection>& faces, const cv::Rect2f& box) {
  const std::optional<Detection> closest = Closest(faces, box);
  return closest && SameFace(closest->box, box) ? closest : std::nullopt;
}

}  // namespace facetally
