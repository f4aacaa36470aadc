#include "face/search.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/limits.h"

namespace facetally {
namespace {

constexpr int kWindowPx = 96;
constexpr float kWindowScale = 2;
// YuNet is made for faces of up to 300 pixels. A look this coarse finds the larger ones.
constexpr int kCoarsePx = 128;

constexpr int kPhotoOverviewPx = 320;
constexpr int kPhotoTilePx = 640;
constexpr int kPhotoFinestPx = 4096;  // The long side at the finest scale.

std::vector<Detection> Look(const Detector& detector, const Picture& picture,
                            const cv::Rect& region, cv::Size size, Interpolation interpolation,
                            int min_side_px = 0) {
  std::vector<Detection> faces =
      detector.Detect(picture.Crop(region, size, interpolation), min_side_px);
  const cv::Point2f scale(static_cast<float>(region.width) / static_cast<float>(size.width),
                          static_cast<float>(region.height) / static_cast<float>(size.height));
  const auto back = [&](cv::Point2f point) {
    return cv::Point2f(region.tl()) + cv::Point2f(point.x * scale.x, point.y * scale.y);
  };
  for (Detection& face : faces) {
    face.box = {back(face.box.tl()), back(face.box.br())};
    if (face.landmarks) std::ranges::transform(*face.landmarks, face.landmarks->begin(), back);
  }
  std::erase_if(
      faces, [&](const Detection& face) { return !picture.bounds().contains(Centre(face.box)); });
  return faces;
}

std::optional<Detection> Closest(const std::vector<Detection>& faces, const cv::Rect2f& box) {
  const auto best = std::ranges::max_element(
      faces, {}, [&](const Detection& face) { return Overlap(face.box, box); });
  return best == faces.end() ? std::nullopt : std::optional(*best);
}

int LongSideOf(const Picture& picture) {
  return std::max(picture.size().width, picture.size().height);
}

// A whole frame, scaled and padded.
struct View {
  View(cv::Size frame, int long_side_px, int size_step_px) {
    const double scale = std::min(1.0, 1.0 * long_side_px / std::max(frame.width, frame.height));
    const auto padded = [&](int side) {
      return (std::max(1, cvRound(side * scale)) + size_step_px - 1) / size_step_px * size_step_px;
    };
    size = {padded(frame.width), padded(frame.height)};
    region = {0, 0, cvRound(size.width / scale), cvRound(size.height / scale)};
  }

  cv::Size size;
  cv::Rect region;
};

std::array<View, 2> ViewsOf(cv::Size frame, int long_side_px) {
  return {View(frame, long_side_px, 32), View(frame, kCoarsePx, kCoarsePx)};
}

void Append(std::vector<Detection>& faces, const std::vector<Detection>& more) {
  faces.insert(faces.end(), more.begin(), more.end());
  faces = SuppressOverlaps(std::move(faces));
  if (std::ssize(faces) > kMaxFaces) {
    throw BadInput("a picture has more than the limit of {} faces; crop it into parts", kMaxFaces);
  }
}

// Overlapping tiles of `tile_px` picture pixels. A face on a tile's inner edge is left to the
// neighbour, or to a coarser scale, which sees it whole.
std::vector<Detection> LookAtTiles(const Detector& detector, const Picture& picture, int tile_px) {
  const int step = tile_px * 3 / 4;
  const int overlap = tile_px - step;
  const cv::Size size = picture.size();
  std::vector<Detection> faces;
  for (int y = 0; y == 0 || y + overlap < size.height; y += step) {
    for (int x = 0; x == 0 || x + overlap < size.width; x += step) {
      const cv::Rect tile(x, y, tile_px, tile_px);
      for (const Detection& face :
           Look(detector, picture, tile, {kPhotoTilePx, kPhotoTilePx}, Interpolation::kSmooth)) {
        const cv::Rect surroundings = SquareAround(face.box, 1.1F) & picture.bounds();
        if ((surroundings & tile) == surroundings) faces.push_back(face);
      }
    }
  }
  return faces;
}

}  // namespace

std::vector<Detection> SearchFrame(const Detector& detector, const Picture& picture,
                                   int long_side_px) {
  std::vector<Detection> faces;
  for (const View& view : ViewsOf(picture.size(), long_side_px))
    Append(faces, Look(detector, picture, view.region, view.size, Interpolation::kFast));
  return faces;
}

HeldSizes HoldSharedSizes(const Detector& detector) {
  HeldSizes held;
  for (const int side : {kWindowPx, kCoarsePx, kPhotoOverviewPx, kPhotoTilePx})
    held.push_back(detector.Hold({side, side}));
  return held;
}

HeldSizes HoldFrameSizes(const Detector& detector, cv::Size frame, int long_side_px) {
  HeldSizes held;
  for (const View& view : ViewsOf(frame, long_side_px)) held.push_back(detector.Hold(view.size));
  return held;
}

void PrepareSearches(const Detector& detector, cv::Size frame, int long_side_px) {
  for (const View& view : ViewsOf(frame, long_side_px)) detector.Prepare(view.size);
  detector.Prepare({kWindowPx, kWindowPx});
}

std::optional<Detection> SearchNear(const Detector& detector, const Picture& picture,
                                    const cv::Rect2f& expected) {
  return Closest(Look(detector, picture, SquareAround(expected, kWindowScale),
                      {kWindowPx, kWindowPx}, Interpolation::kFast, kWindowPx / 3),
                 expected);
}

std::vector<Detection> SearchPhoto(const Detector& detector, const Picture& picture) {
  // The overview leaves a border, without which a tightly cropped face is not found.
  const int long_side = LongSideOf(picture);
  std::vector<Detection> faces = Look(detector, picture, SquareAround(picture.bounds(), 1.28F),
                                      {kPhotoOverviewPx, kPhotoOverviewPx}, Interpolation::kSmooth);
  if (long_side > kPhotoOverviewPx) {
    const int finest_tile = std::max(kPhotoTilePx, long_side / (kPhotoFinestPx / kPhotoTilePx));
    for (int tile = std::max(long_side, finest_tile);; tile = std::max(tile / 3, finest_tile)) {
      Append(faces, LookAtTiles(detector, picture, tile));
      if (tile < finest_tile * 3 / 2) break;
    }
  }
  return faces;
}

std::optional<Detection> FaceAt(const std::vector<Detection>& faces, const cv::Rect2f& box) {
  const std::optional<Detection> closest = Closest(faces, box);
  return closest && SameFace(closest->box, box) ? closest : std::nullopt;
}

}  // namespace facetally
