#include "archive/export/reel.h"
#include "archive/export/tables.h"
#include "archive/indexing.h"
#include "server/routes/media_work.h"
#include "server/routes/routes.h"
#include "util/temp_folder.h"

namespace facetally::api {
namespace {

constexpr std::int64_t kLongestClipS = 60;

Reply GetFiles(Service& service, const Request& /*request*/) {
  return {200, kJson, FilesJson(ListFiles(service.workspace))};
}

// The folder is the config file's, since a client that could name one could read any video there.
Reply PostIndex(Service& service, const Request& /*request*/) {
  const std::string& folder = service.workspace.config().server.archive;
  if (folder.empty())
    throw Refusal(409, "set server.archive in the config file to the folder that may be indexed");
  const std::unique_lock turn(service.indexing, std::try_to_lock);
  if (!turn) throw Refusal(503, "the folder is being indexed already");
  Json errors = Json::array();
  const IndexReport report =
      IndexFiles(service.workspace, {folder}, {service.closing.get_token()},
                 [&](const Error& error) { errors.push_back(error.what()); });
  return JsonReply({{"indexed", report.indexed},
                    {"known", report.known},
                    {"tracks", report.tracks},
                    {"errors", errors}});
}

Reply DeleteFile(Service& service, const Request& request) {
  ForgetFile(service.workspace, request.ids.front());
  return NoContent();
}

Reply GetContent(Service& service, const Request& request) {
  const IndexedFile file = LocateFile(service.workspace, request.ids.front());
  if (!file.is_photo()) {
    return FileReply(file.path, file.path.ends_with(".webm") ? "video/webm" : "video/mp4", nullptr,
                     http::ValueOf(request.headers, "range"));
  }
  std::string jpeg;
  InTurn(service, [&](const Monitor& /*monitor*/) { jpeg = PhotoPreview(file); });
  return JpegReply(std::move(jpeg));
}

Reply GetClip(Service& service, const Request& request) {
  const auto file =
      std::make_shared<IndexedFile>(LocateFile(service.workspace, request.ids.front()));
  const auto start_s = static_cast<double>(NumberIn(request, "start").value_or(0));
  const std::int64_t seconds = NumberIn(request, "seconds").value_or(10);
  if (seconds < 1 || seconds > kLongestClipS)
    throw Refusal(400, "seconds must be from 1 to {}", kLongestClipS);
  auto folder = std::make_shared<TempFolder>();
  const std::string video = folder->path() / "clip.mp4";
  const Stretch part{file, start_s, start_s + static_cast<double>(seconds)};
  InTurn(service, [&](const Monitor& monitor) {
    CutStretches(service.workspace, {&part, 1}, video, monitor);
  });
  return FileReply(video, "video/mp4", std::move(folder));
}

}  // namespace
}  // namespace facetally::api

std::vector<facetally::Route> facetally::FileRoutes() {
  return {{"GET", "/api/files", api::GetFiles},
          {"POST", "/api/files", api::PostIndex},
          {"DELETE", "/api/files/{id}", api::DeleteFile},
          {"GET", "/api/files/{id}/content", api::GetContent},
          {"GET", "/api/files/{id}/clip", api::GetClip}};
}
