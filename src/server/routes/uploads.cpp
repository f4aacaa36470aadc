#include "core/name.h"
#include "gallery/identify.h"
#include "render/json_lines.h"
#include "server/routes/advice.h"
#include "server/routes/media_work.h"
#include "util/text.h"

namespace facetally::api {
namespace {

constexpr ClipOptions kUploadedClips{.self_contained = true};
std::optional<int> FaceIn(const Request& request) {
  const std::string text = http::ValueOf(request.form, "face");
  if (text.empty()) return std::nullopt;
  const std::int64_t face = http::ParseId(text).value_or(0);
  if (face < 1 || face > INT_MAX)
    throw Refusal(400, R"(the field "face" is a whole number from 1)");
  return static_cast<int>(face);
}

// The refusal, with the faces to choose from.
Reply ChoiceReply(const SeveralFaces& error) {
  const Refusal refusal = RefusalFor(error);
  Json faces = Json::array();
  int number = 0;
  for (const std::string& jpeg : error.choices()) {
    ++number;
    if (jpeg.empty()) continue;
    faces.push_back({{"face", number}, {"picture", JpegDataUrl(jpeg)}});
  }
  return JsonReply({{"error", refusal.what()}, {"faces", faces}}, refusal.status());
}

Reply PostPerson(Service& service, const Request& request) try {
  const std::string name = TidyName(http::ValueOf(request.form, "name"));
  const std::optional<int> face = FaceIn(request);
  Enrolled enrolled;
  ReadUploads(service, request, [&](const std::vector<Media>& files, const Monitor& monitor) {
    enrolled = EnrollOrThrow(service.workspace, {name, files, face, kUploadedClips}, monitor);
  });
  for (Warning& warning : enrolled.warnings) warning.cause = Reworded(warning.cause, request);
  return EnrolledReply(enrolled);
} catch (const SeveralFaces& error) {
  return ChoiceReply(error);
}

Reply PostIdentify(Service& service, const Request& request) {
  RequireOneUpload(request);
  Identities found;
  ReadUploads(service, request, [&](const std::vector<Media>& files, const Monitor& monitor) {
    found = Identify(service.workspace, files.front(), kUploadedClips, monitor);
  });
  if (found.damage) found.damage = Reworded(*found.damage, request);
  return {200, kJson, IdentitiesJson(request.uploads.front().name, found)};
}

}  // namespace
}  // namespace facetally::api

std::vector<facetally::Route> facetally::UploadRoutes() {
  return {{"POST", "/api/people", api::PostPerson, RouteKind::kUpload},
          {"POST", "/api/identify", api::PostIdentify, RouteKind::kUpload}};
}
