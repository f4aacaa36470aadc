#include "engine/library/convert.h"
#include "render/overlay.h"

namespace facetally {

cv::Mat ReadPicture(const Input& photo) { return MediaOf(photo).ReadAsPhoto().picture.Bgr(); }

cv::Mat Draw(const cv::Mat& image, const std::vector<Face>& faces) {
  FrameResult result{{{}, PictureOf(image)}, {}};
  for (const Face& face : faces) {
    Decision decision{.state = face.state, .liveness = face.liveness};
    if (face.name) decision.nearest = Match{.name = *face.name};
    if (face.shows) decision.shown = Match{.name = *face.shows};
    const cv::Rect box = face.box & result.frame.picture.bounds();
    if (!box.empty())
      result.faces.push_back({static_cast<TrackId>(result.faces.size() + 1), box, decision});
  }
  return Overlay().Draw(result);
}

}  // namespace facetally
