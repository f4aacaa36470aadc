// The face routes of DeepStack, which CodeProject.AI has too. docs/integrations.md says what
// differs.

#include <charconv>

#include "core/name.h"
#include "gallery/enroll/registration.h"
#include "gallery/identify.h"
#include "server/routes/media_work.h"
#include "server/routes/routes.h"

namespace facetally::api {
namespace {

// Every client's default limit lies under this, so none of them drops a name that we gave.
constexpr double kLeastNamedConfidence = 0.8;
// And over this, so none of them accepts a likeness that we would not.
constexpr double kMostStrangerSimilarity = 0.4;

Reply Succeeded(Json fields) {
  fields["success"] = true;
  return JsonReply(fields);
}

double ConfidenceAt(double distance, double threshold) {
  if (distance > threshold)
    return kMostStrangerSimilarity * std::clamp(1 + threshold - distance, 0.0, 1.0);
  return 1 - (1 - kLeastNamedConfidence) * distance / std::max(threshold, 1e-9);
}

double LeastConfidenceIn(const Request& request) {
  const std::string text = http::ValueOf(request.form, "min_confidence");
  double least = 0;
  const char* end = text.data() + text.size();
  if (!text.empty() &&
      (std::from_chars(text.data(), end, least).ptr != end || !(least >= 0 && least <= 1)))
    throw Refusal(400, "min_confidence must be a number from 0 to 1");
  return least;
}

// `count` is 0 for any number.
void ReadPictures(Service& service, const Request& request, std::size_t count,
                  const std::function<void(const std::vector<Media>&, const Monitor&)>& read) {
  if (request.uploads.empty() || (count != 0 && request.uploads.size() != count))
    throw Refusal(400, "send {}", count == 2 ? "two pictures" : "a picture in the field \"image\"");
  ReadUploads(service, request, [&](const std::vector<Media>& files, const Monitor& monitor) {
    if (!std::ranges::all_of(files, &Media::is_photo)) throw Refusal(400, "invalid image");
    read(files, monitor);
  });
}

Reply PostFaces(Service& service, const Request& request) {
  const double least = LeastConfidenceIn(request);
  FrameResult photo;
  ReadPictures(service, request, 1, [&](const std::vector<Media>& files, const Monitor& monitor) {
    photo = Identify(service.workspace, files.front(), {}, monitor).photo.value_or(FrameResult());
  });
  Json predictions = Json::array();
  for (const FaceResult& face : photo.faces) {
    const cv::Rect box = cv::Rect(face.box) & photo.frame.picture.bounds();
    Json found{{"confidence", face.score},
               {"x_min", box.x},
               {"y_min", box.y},
               {"x_max", box.br().x},
               {"y_max", box.br().y}};
    if (request.path.ends_with("/recognize")) {
      const Decision& decision = face.decision;
      const double confidence = decision.person() != 0 && decision.nearest
                                    ? ConfidenceAt(decision.nearest->distance, decision.threshold)
                                    : -1;
      found["userid"] = confidence >= least ? decision.name().value_or("") : "unknown";
      found["confidence"] = confidence >= least ? confidence : 0;
    } else if (face.score < least) {
      continue;
    }
    predictions.push_back(std::move(found));
  }
  return Succeeded({{"predictions", predictions}});
}

Reply PostRegistration(Service& service, const Request& request) {
  const std::string name = TidyName(http::ValueOf(request.form, "userid"));
  bool listed = false;
  ReadPictures(service, request, 0, [&](const std::vector<Media>& files, const Monitor& monitor) {
    listed = Register(service.workspace, name, files, monitor);
  });
  return Succeeded({{"message", listed ? "face updated" : "face added"}});
}

Reply PostList(Service& service, const Request& /*request*/) {
  return Succeeded({{"faces", RegisteredNames(service.workspace)}});
}

Reply PostDeletion(Service& service, const Request& request) {
  Unregister(service.workspace, TidyName(http::ValueOf(request.form, "userid")));
  return Succeeded(Json::object());
}

Reply PostMatch(Service& service, const Request& request) {
  double distance = 0;
  ReadPictures(service, request, 2, [&](const std::vector<Media>& files, const Monitor& monitor) {
    distance = Compare(service.workspace, files[0], files[1], monitor);
  });
  return Succeeded(
      {{"similarity",
        ConfidenceAt(distance, service.workspace.recogniser().Live().Get()->threshold())}});
}

}  // namespace
}  // namespace facetally::api

std::vector<facetally::Route> facetally::DeepStackRoutes() {
  constexpr RouteKind kKind = RouteKind::kDeepStack;
  return {{"POST", "/v1/vision/face", api::PostFaces, kKind},
          {"POST", "/v1/vision/face/", api::PostFaces, kKind},
          {"POST", "/v1/vision/face/recognize", api::PostFaces, kKind},
          {"POST", "/v1/vision/face/register", api::PostRegistration, kKind},
          {"POST", "/v1/vision/face/list", api::PostList, kKind},
          {"POST", "/v1/vision/face/delete", api::PostDeletion, kKind},
          {"POST", "/v1/vision/face/match", api::PostMatch, kKind}};
}
