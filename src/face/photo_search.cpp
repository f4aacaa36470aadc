#include "face/photo_search.h"

#include <algorithm>

#include "face/tilt.h"

namespace facetally {
namespace {

// Overlapping tiles of `tile_px` picture pixels.
std::vector<Detection> SearchTiles(const Detector& detector, const Picture& picture, int tile_px,
                                   float tilt) {
  const int step = tile_px * 3 / 4;
  const int overlap = tile_px - step;
  const cv::Size size = picture.size();
  std::vector<View> tiles;
  for (int y = 0; y == 0 || y + overlap < size.height; y += step) {
    for (int x = 0; x == 0 || x + overlap < size.width; x += step)
      tiles.push_back(
          {{x, y, tile_px, tile_px}, {kPhotoTilePx, kPhotoTilePx}, tilt, Interpolation::kSmooth});
  }
  const std::vector<std::vector<Detection>> found = SearchEach(detector, picture, tiles);
  std::vector<Detection> faces;
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    for (const Detection& face : found[i]) {
      // A face on an inner edge is left to the neighbour, or to a coarser scale.
      const cv::Rect surroundings = SquareAround(face.box, 1.1F) & picture.bounds();
      if ((surroundings & tiles[i].region) == surroundings) faces.push_back(face);
    }
  }
  return faces;
}

}  // namespace

std::vector<Detection> SearchAtAllScales(const Detector& detector, const Picture& picture,
                                         float tilt) {
  const int long_side = std::max(picture.size().width, picture.size().height);
  std::vector<Detection> faces = Search(detector, picture, Overview(picture.size(), tilt));
  if (long_side <= kOverviewPx) return faces;
  const int finest_tile = std::max(kPhotoTilePx, long_side / (kFinestSearchPx / kPhotoTilePx));
  for (int tile = std::max(long_side, finest_tile);; tile = std::max(tile / 3, finest_tile)) {
    AddFaces(faces, SearchTiles(detector, picture, tile, tilt));
    if (tile < finest_tile * 3 / 2) return faces;
  }
}

std::vector<Detection> SearchPhoto(const Detector& detector, const Picture& picture) {
  std::vector<Detection> faces = SearchAtAllScales(detector, picture, 0);
  if (!detector.tells_tilt()) return faces;
  for (Detection& face : faces) {
    const std::optional<Detection> near = SearchNear(detector, picture, face.box, 0);
    const Detection straight = Straightened(detector, picture, near.value_or(face));
    if (straight.tilt != 0 && SameFace(straight.box, face.box)) face = straight;
  }
  const int side_px = LongSide(picture.bounds()) > kPhotoTilePx ? kPhotoTilePx : kOverviewPx;
  const auto add_tilted = [&](std::span<const float> tilts) {
    std::vector<Detection> more = SearchTilted(detector, picture, tilts, side_px);
    std::erase_if(more, [&](const Detection& face) {
      return face.tilt == 0 || FaceAt(faces, face.box).value_or(Detection()).score >= kSureScore;
    });
    AddFaces(faces, more);
  };
  add_tilted(kLeaningTilts);
  if (faces.empty() || faces.front().score < kSureScore) add_tilted(kLyingTilts);
  return faces;
}

}  // namespace facetally
