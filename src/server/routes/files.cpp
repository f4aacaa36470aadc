#include <glib.h>

#include "archive/export/reel.h"
#include "archive/export/tables.h"
#include "archive/find.h"
#include "archive/folders.h"
#include "archive/indexing.h"
#include "redact/follow_box.h"
#include "server/routes/media_work.h"
#include "server/routes/routes.h"
#include "util/temp_folder.h"

namespace facetally::api {
namespace {

constexpr std::int64_t kLongestClipS = 60;

// For a search that does not mind case.
std::string Folded(const std::string& text) {
  g_autofree char* folded = g_utf8_casefold(Printable(text).c_str(), -1);
  g_autofree char* composed = g_utf8_normalize(folded, -1, G_NORMALIZE_NFC);
  return composed;
}

Reply GetFiles(Service& service, const Request& request) {
  std::vector<IndexedFile> files = ListFiles(service.workspace);
  const TimeSpan dates = DatesIn(request);
  const std::string text = Folded(http::ValueOf(request.query, "name"));
  std::erase_if(files, [&](const IndexedFile& file) {
    return file.at_s + file.length_s < dates.start_s || file.at_s >= dates.end_s ||
           (!text.empty() && Folded(file.path).find(text) == std::string::npos);
  });
  if (http::ValueOf(request.query, "order") == "newest")
    std::ranges::stable_sort(files, std::greater(), &IndexedFile::at_s);
  Json list = Json::array();
  for (const IndexedFile& file : PageOf(files, request, std::ssize(files)))
    list.push_back(FileObject(file));
  return PageReply(list, files.size());
}

Reply GetFile(Service& service, const Request& request) {
  const auto [file, lanes] = LanesOf(service.workspace, request.ids.front());
  Json json = FileObject(file);
  json["fps"] = file.fps;
  json["uploaded"] = LiesIn(file.path, UploadsFolder(service.workspace.config()));
  json["lanes"] = Json::array();
  for (const Lane& lane : lanes) {
    json["lanes"].push_back({{"person", lane.person != 0 ? Json(lane.person) : Json()},
                             {"group", lane.group != 0 ? Json(lane.group) : Json()},
                             {"seconds", Seconds(lane.seconds)},
                             {"stretches", StretchObjects(lane.stretches)}});
  }
  return {200, kJson, Line(json)};
}

Reply DeleteFile(Service& service, const Request& request) {
  ForgetFile(service.workspace, request.ids.front());
  service.DropResults();
  return NoContent();
}

Reply GetPreview(Service& service, const Request& request) {
  const IndexedFile file = LocateFile(service.workspace, request.ids.front());
  std::string jpeg;
  InTurn(service, [&](const Monitor& /*monitor*/) {
    jpeg = PreviewOf(file, RealIn(request, "time").value_or(0), NumberIn(request, "size"));
  });
  return JpegReply(std::move(jpeg));
}

Reply GetContent(Service& service, const Request& request) {
  const IndexedFile file = LocateFile(service.workspace, request.ids.front());
  if (file.is_photo()) return GetPreview(service, request);
  return FileReply(file.path, file.path.ends_with(".webm") ? "video/webm" : "video/mp4", nullptr,
                   http::ValueOf(request.headers, "range"));
}

Reply GetTrail(Service& service, const Request& request) {
  const IndexedFile file = LocateFile(service.workspace, request.ids.front());
  const std::vector<std::int64_t> box = NumbersIn(request, "box");
  if (box.size() != 4)
    throw Refusal(400, "box must be its left, top, width and height, with commas");
  const auto side = [&](std::size_t i) { return static_cast<float>(box[i]); };
  const KeyBox from{RealIn(request, "time").value_or(0), {side(0), side(1), side(2), side(3)}};
  const TimeSpan within{RealIn(request, "start").value_or(0),
                        RealIn(request, "end").value_or(file.length_s)};
  const Followed what =
      NumberIn(request, "cover").value_or(0) != 0 ? Followed::kCover : Followed::kFace;
  Json keys = Json::array();
  InTurn(service, [&](const Monitor& monitor) {
    for (const KeyBox& key : FollowBox(service.workspace, file, from, within, what, monitor))
      keys.push_back({{"time", Seconds(key.time_s)}, {"box", Box(key.box)}});
  });
  return JsonReply(keys);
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
          {"GET", "/api/files/{id}", api::GetFile},
          {"GET", "/api/files/{id}/frame", api::GetPreview},
          {"GET", "/api/files/{id}/trail", api::GetTrail},
          {"DELETE", "/api/files/{id}", api::DeleteFile},
          {"GET", "/api/files/{id}/content", api::GetContent},
          {"GET", "/api/files/{id}/clip", api::GetClip}};
}
