#include "face/hiding_search.h"

#include "face/photo_search.h"
#include "face/relight.h"
#include "face/tilt.h"

namespace facetally {
namespace {

// Each further look is another chance for a thing to pass for a face, so it must score more.
constexpr float kLeastRelitScore = 0.6F;
constexpr float kLeastLyingScore = 0.75F;

void AddRelit(std::vector<Detection>& faces, std::vector<Detection> relit) {
  std::erase_if(relit, [](const Detection& face) { return face.score < kLeastRelitScore; });
  AddFaces(faces, relit);
}

// A turned view also takes the chin or the ear of an upright head for a face. So one that touches
// another face must be sure at a second look.
void AddLying(const Detector& detector, const Picture& picture, std::vector<Detection>& faces,
              std::vector<Detection> lying) {
  std::erase_if(lying, [&](const Detection& face) {
    const auto touches = [&](const Detection& other) {
      return other.score > face.score && Overlap(other.box, face.box) > 0;
    };
    if (face.score < kLeastLyingScore) return true;
    return std::ranges::any_of(faces, touches) &&
           SearchNear(detector, picture, face.box, face.tilt).value_or(Detection()).score <
               kSureScore;
  });
  AddFaces(faces, lying);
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
    AddRelit(faces, SearchPhoto(detector, *relit));
  for (const float tilt : kLyingTilts)
    AddLying(detector, picture, faces, SearchAtAllScales(detector, picture, tilt));
  return faces;
}

std::vector<View> ViewsToHide(cv::Size frame) {
  std::vector<View> views{Overview(frame, 0)};
  for (const float tilt : kLyingTilts) views.push_back(LyingView(frame, tilt));
  return views;
}

std::vector<Detection> SearchFrameToHide(const Detector& detector, const Picture& picture,
                                         std::vector<Detection> faces) {
  AddFaces(faces, Search(detector, picture, Overview(picture.size(), 0)));
  if (const std::optional<Picture> relit = Relit(picture)) {
    for (const View& view : {Overview(picture.size(), 0), FittedView(picture.size(), kPhotoTilePx)})
      AddRelit(faces, Search(detector, *relit, view));
  }
  for (const float tilt : kLyingTilts)
    AddLying(detector, picture, faces, Search(detector, picture, LyingView(picture.size(), tilt)));
  return faces;
}

}  // namespace facetally
