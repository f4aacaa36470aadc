#include <fmt/ranges.h>

#include "archive/export/exports.h"
#include "archive/export/reel.h"
#include "archive/export/tables.h"
#include "archive/find.h"
#include "archive/report.h"
#include "gallery/people.h"
#include "server/routes/media_work.h"
#include "util/temp_folder.h"

namespace facetally::api {
namespace {

struct Search {
  std::vector<Stretch> stretches;
  std::string title;  // Whom they show.
};

Query QueryIn(Service& service, const Request& request) {
  Query query{.group = NumberIn(request, "group"),
              .within = http::ValueOf(request.query, "in"),
              .any = NumberIn(request, "any").value_or(0) != 0,
              .since = http::ValueOf(request.query, "since"),
              .until = http::ValueOf(request.query, "until"),
              .handles_s = RealIn(request, "handles").value_or(0)};
  for (const PersonId id : NumbersIn(request, "person")) {
    query.names.push_back(service.workspace.gallery().Read(
        [&](const Gallery& gallery) { return RequirePerson(gallery, id).name; }));
  }
  return query;
}

std::string TitleOf(const Query& query, const Request& request) {
  namespace fs = std::filesystem;
  std::string who = fmt::to_string(fmt::join(query.names, query.any ? " or " : " and "));
  if (query.group) who = fmt::format("Unnamed person {}", *query.group);
  if (!request.uploads.empty())
    who = "Like " + fs::path(request.uploads.front().name).stem().string();
  const std::string place = fs::path(query.within).stem();
  return (who.empty() ? "Everyone" : who) + (place.empty() ? "" : " in " + place);
}

// Faces like the upload's, if it has one.
Search SearchFor(Service& service, const Request& request, bool needs_upload = false) {
  RequireOneUpload(request);
  Query query = QueryIn(service, request);
  const std::string order = http::ValueOf(request.query, "order");
  if (!order.empty() && order != "newest" && order != "oldest")
    throw Refusal(400, "order must be newest or oldest");
  Search search{{}, TitleOf(query, request)};
  if (request.uploads.empty() && !needs_upload) {
    search.stretches = FindStretches(service.workspace, query, {service.closing.get_token()});
  } else {
    ReadUploads(service, request, [&](const std::vector<Media>& files, const Monitor& monitor) {
      query.like = files.front().source;
      search.stretches = FindStretches(service.workspace, query, monitor);
    });
  }
  if (order.empty()) return search;
  const double direction = order == "newest" ? -1 : 1;
  std::ranges::stable_sort(search.stretches, {},
                           [&](const Stretch& stretch) { return direction * stretch.file->at_s; });
  return search;
}

Reply AnswerStretches(Service& service, const Request& request) {
  const auto [stretches, title] = SearchFor(service, request, request.method == "POST");
  const std::span<const Stretch> page = PageOf(stretches, request, std::ssize(stretches));
  const std::string format = http::ValueOf(request.query, "format");
  if (format.empty()) return PageReply(StretchObjects(page), stretches.size());
  if (format != "mp4") {
    std::string text = FormatStretches(service.workspace, page, format);
    return Download(FileNameOf(title, "." + format), "text/plain; charset=utf-8", std::move(text));
  }
  auto folder = std::make_shared<TempFolder>();
  const std::string video = folder->path() / "stretches.mp4";
  InTurn(service,
         [&](const Monitor& monitor) { CutStretches(service.workspace, page, video, monitor); });
  Reply reply = FileReply(video, "video/mp4", std::move(folder));
  reply.headers.merge(SavedAs(FileNameOf(title, ".mp4")));
  return reply;
}

Reply PostReel(Service& service, const Request& request) {
  const auto cut = [&service, search = SearchFor(service, request)](
                       const std::filesystem::path& folder, const Monitor& monitor) {
    const std::string name = FileNameOf(search.title, ".mp4");
    return Tasks::Result{name,
                         CutStretches(service.workspace, search.stretches, folder / name, monitor)};
  };
  return Started(service, service.tasks.Start(cut));
}

Reply PostSidecars(Service& service, const Request& request) {
  return JsonReply(
      {{"written", ExportInArchive(service.workspace, SearchFor(service, request).stretches,
                                   http::ValueOf(request.query, "format"),
                                   http::ValueOf(request.query, "in"))}});
}

Reply GetReport(Service& service, const Request& request) {
  const std::string by = http::ValueOf(request.query, "by");
  if (!by.empty() && by != "file" && by != "day") throw Refusal(400, "by must be file or day");
  const std::vector<Period> periods =
      ReportAttendance(service.workspace, by == "day", http::ValueOf(request.query, "in"));
  if (!request.path.ends_with(".csv")) return {200, kJson, PeriodsJson(periods)};
  return Download("report.csv", "text/csv; charset=utf-8", PeriodsCsv(periods));
}

}  // namespace
}  // namespace facetally::api

std::vector<facetally::Route> facetally::StretchRoutes() {
  return {{"GET", "/api/stretches", api::AnswerStretches},
          {"POST", "/api/stretches", api::AnswerStretches, RouteKind::kUpload},
          {"POST", "/api/reels", api::PostReel, RouteKind::kUpload},
          {"POST", "/api/sidecars", api::PostSidecars, RouteKind::kUpload},
          {"GET", "/api/report", api::GetReport},
          {"GET", "/api/report.csv", api::GetReport}};
}
