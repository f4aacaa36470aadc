#include "face/hiding_search.h"

#include "face/photo_search.h"
#include "face/relight.h"
#include "face/tilt.h"

namespace facetally {
namespace {

// Each further look is another chance for a thing to pass for a face, so it must score more.
constexpr float kLeastRelitScore = 0.6F;
constexpr float kLeastLyingScore = 0.75F;

void AddFrom(float least_score, std::vector<Detection>& faces, std::vector<Detection> more) {
  std::erase_if(more, [&](const Detection& face) { return face.score < least_score; });
  AddFaces(faces, more);
}

// All of a picture, for heads with a tilt that is a multiple of 90 degrees.
View LyingView(cv::Size picture, float tilt) {
  const bool sideways = cvRound(tilt) % 180 != 0;
  View view =
      FittedView(sideways ? cv::Size(picture.height, picture.width) : picture, kPhotoTilePx);
  view.region += cv::Point(picture - view.region.size()) / 2;
  view.tilt = tilt;
  return view;
}

}  // namespace

std::vector<Detection> SearchPhotoToHide(const Detector& detector, const Picture& picture) {
  std::vector<Detection> faces = SearchPhoto(detector, picture);
  if (const std::optional<Picture> relit = Relit(picture))
    AddFrom(kLeastRelitScore, faces, SearchPhoto(detector, *relit));
  for (const float tilt : kLyingTilts)
    AddFrom(kLeastLyingScore, faces, SearchAtAllScales(detector, picture, tilt));
  return faces;
}

std::vector<View> ViewsToHide(cv::Size frame) {
  std::vector<View> views{Overview(frame, 0)};
  for (const float tilt : kLyingTilts) views.push_back(LyingView(frame, tilt));
  return views;
}

std::vector<Detection> SearchFrameToHide(const Detector& detector, const Picture& picture) {
  std::vector<Detection> faces;
  for (const View& view : ViewsToHide(picture.size()))
    AddFrom(view.tilt == 0 ? 0 : kLeastLyingScore, faces, Search(detector, picture, view));
  if (const std::optional<Picture> relit = Relit(picture)) {
    for (const View& view : {Overview(picture.size(), 0), FittedView(picture.size(), kPhotoTilePx)})
      AddFrom(kLeastRelitScore, faces, Search(detector, *relit, view));
  }
  return faces;
}

}  // namespace facetally
