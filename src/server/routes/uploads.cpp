#include <glib.h>

#include "core/name.h"
#include "core/text.h"
#include "engine/identify.h"
#include "server/routes/advice.h"
#include "server/routes/json.h"
#include "sinks/json_lines.h"

namespace facetally::api {
namespace {

constexpr ClipOptions kUploadedClips{.self_contained = true};
constexpr std::chrono::minutes kLongestWait(1);
constexpr double kLongestReadS = 600;

// A message with the client's own names for the files.
std::string Reworded(std::string message, const Request& request) {
  for (const http::Upload& upload : request.uploads) {
    message = Replaced(message, upload.file, upload.name);
  }
  return message;
}

// Runs `read` on the uploads, with a monitor that stops it when the server does.
template <typename Read>
auto ReadUploads(Service& service, const Request& request, const Read& read) {
  if (request.uploads.empty()) throw Refusal(400, R"(send a clip or a photo in the field "file")");
  std::vector<Media> files;
  files.reserve(request.uploads.size());
  for (const http::Upload& upload : request.uploads)
    files.push_back({.source = upload.file, .label = "upload:" + upload.name});
  if (!service.reading_uploads.try_acquire_for(kLongestWait))
    throw Refusal(503, "other uploads are being read; try again soon");
  const std::shared_ptr<void> turn(nullptr,
                                   [&](void* /*nothing*/) { service.reading_uploads.release(); });
  const auto keep_deadline = [watch = Stopwatch()](const std::string& /*stage*/, double /*done*/,
                                                   double /*total*/) {
    if (watch.seconds() > kLongestReadS)
      throw Refusal(413, "that took over {:g} s to read; send a shorter clip", kLongestReadS);
  };
  try {
    return read(files, Monitor{service.closing.get_token(), keep_deadline});
  } catch (const SeveralFaces& error) {
    throw SeveralFaces({error.kind(), Reworded(error.what(), request)}, error.choices());
  } catch (const Error& error) {
    throw Error(error.kind(), Reworded(error.what(), request), error.subjects());
  }
}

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
    const std::unique_ptr<char, decltype(&g_free)> text(
        g_base64_encode(reinterpret_cast<const guchar*>(jpeg.data()), jpeg.size()), g_free);
    faces.push_back(
        {{"face", number}, {"picture", std::string("data:image/jpeg;base64,") + text.get()}});
  }
  return JsonReply({{"error", refusal.what()}, {"faces", faces}}, refusal.status());
}

Reply PostPerson(Service& service, const Request& request) try {
  const std::string name = TidyName(http::ValueOf(request.form, "name"));
  const std::optional<int> face = FaceIn(request);
  Enrolled enrolled =
      ReadUploads(service, request, [&](const std::vector<Media>& files, const Monitor& monitor) {
        return EnrollOrThrow(service.workspace, {name, files, face, kUploadedClips}, monitor);
      });
  for (Warning& warning : enrolled.warnings) warning.cause = Reworded(warning.cause, request);
  return EnrolledReply(enrolled);
} catch (const SeveralFaces& error) {
  return ChoiceReply(error);
}

Reply PostIdentify(Service& service, const Request& request) {
  if (request.uploads.size() > 1) throw Refusal(400, "send one file at a time");
  Identities found =
      ReadUploads(service, request, [&](const std::vector<Media>& files, const Monitor& monitor) {
        return Identify(service.workspace, files.front(), kUploadedClips, monitor);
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
