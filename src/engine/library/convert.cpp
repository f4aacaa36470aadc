#include "engine/library/convert.h"

#include <opencv2/core/check.hpp>

#include "core/limits.h"
#include "util/error.h"

namespace facetally {
namespace {

Face FaceWith(const Decision& decision, const std::shared_ptr<const FaceTemplate>& centre) {
  Face face;
  face.state = decision.state;
  face.name = decision.name();
  if (decision.nearest) {
    face.nearest = decision.nearest->name;
    face.distance = decision.nearest->distance;
  }
  face.liveness = decision.liveness;
  face.shows = decision.shows();
  face.threshold = decision.threshold;
  face.votes = decision.votes;
  face.samples = decision.samples;
  if (centre) {
    face.embedding = centre->embedding;
    face.quality = centre->quality;
  }
  return face;
}

Face FaceOf(const TrackSummary& track) {
  Face face = FaceWith(track.conclusion, track.centre);
  face.box = track.best.box;
  face.landmarks = track.best.landmarks;
  face.track = NumberOf(track.id);
  face.time_s = track.best_s;
  face.start_s = track.first_s;
  face.end_s = track.last_s;
  face.frames = track.frames;
  face.score = track.best.score;
  face.crop = track.thumbnail;
  return face;
}

}  // namespace

Picture PictureOf(const cv::Mat& image) {
  if (image.empty()) throw InvalidArgument("the picture is empty");
  if (image.dims != 2 || image.type() != CV_8UC3)
    throw InvalidArgument("a picture must be 8-bit BGR (CV_8UC3), not {}",
                          cv::typeToString(image.type()));
  if (static_cast<std::int64_t>(image.total()) > kMaxPhotoPixels)
    throw InvalidArgument("the picture is over the limit of {} megapixels",
                          kMaxPhotoPixels / 1'000'000);
  return Picture(image);
}

Media MediaOf(const Input& input) {
  if (input.encoded) return {.source = "bytes", .contents = input.encoded->bytes};
  return input.image ? Media{"array", PictureOf(*input.image)} : Media{input.source};
}

int CheckedRotation(int degrees) {
  if (degrees >= 0 && degrees < 360 && degrees % 90 == 0) return degrees;
  throw InvalidArgument("a rotation must be 90, 180 or 270 degrees, not {}", degrees);
}

std::vector<Face> PublicFaces(const FrameResult& result) {
  std::vector<Face> faces;
  for (const FaceResult& seen : result.faces) {
    Face& face = faces.emplace_back(FaceWith(seen.decision, seen.centre));
    face.box = cv::Rect(seen.box) & result.frame.picture.bounds();
    face.landmarks = seen.landmarks;
    face.score = seen.score;
    face.crop = ThumbnailOf(result.frame.picture, seen.box);
    face.track = NumberOf(seen.track);
    if (seen.quality.flaw) face.flaw = Describe(*seen.quality.flaw);
  }
  return faces;
}

std::vector<Face> PublicFaces(const Identities& identities) {
  std::vector<Face> faces;
  if (identities.photo) {
    faces = PublicFaces(*identities.photo);
    for (std::size_t i = 0; i < faces.size(); ++i) {
      faces[i].track.reset();
      faces[i].embedding = identities.photo->faces[i].embedding;
      faces[i].quality = identities.photo->faces[i].quality.score;
    }
  }
  for (const TrackSummary& track : identities.tracks) faces.push_back(FaceOf(track));
  return faces;
}

}  // namespace facetally
