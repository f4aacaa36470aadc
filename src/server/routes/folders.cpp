#include "archive/folders.h"

#include "server/routes/advice.h"
#include "server/routes/media_work.h"

namespace facetally::api {
namespace {

void RequireArchive(const Service& service) {
  if (!ArchiveFolders(service.workspace.config()).empty()) return;
  throw Refusal(
      409, "there is no folder to read; start `facetally serve FOLDER`, or set server.archive");
}

// The folders are the server's own, since a client that could name one could read any video there.
Reply PostIndex(Service& service, const Request& /*request*/) {
  RequireArchive(service);
  Json errors = Json::array();
  const IndexReport report = service.indexer.IndexNow(
      {service.closing.get_token()}, [&](const Error& error) { errors.push_back(error.what()); });
  return JsonReply({{"indexed", report.indexed},
                    {"known", report.known},
                    {"tracks", report.tracks},
                    {"errors", errors}});
}

Reply GetIndexing(Service& service, const Request& /*request*/) {
  const Config& config = service.workspace.config();
  const std::vector<std::string> watched = ArchiveFolders(config, /*watched=*/true);
  Json folders = Json::array();
  for (const std::string& folder : ArchiveFolders(config)) {
    folders.push_back({{"path", folder},
                       {"watched", std::ranges::count(watched, folder) > 0},
                       {"uploads", folder == UploadsFolder(config)}});
  }
  const FolderIndexer::Status status = service.indexer.status();
  const char* resting = status.cancelled ? "cancelled" : "idle";
  return JsonReply({{"state", status.busy ? "indexing" : resting},
                    {"folders", folders},
                    {"files", status.files},
                    {"progress", ProgressJson(status.progress)},
                    {"indexed", status.indexed},
                    {"failed", status.failed},
                    {"failures", status.failures}});
}

Reply PostIndexing(Service& service, const Request& request) {
  RequireArchive(service);
  service.indexer.Restart();
  return GetIndexing(service, request);
}

Reply DeleteIndexing(Service& service, const Request& request) {
  service.indexer.Cancel();
  return GetIndexing(service, request);
}

Reply PostUpload(Service& service, const Request& request) {
  RequireOneUpload(request);
  const auto modified_s =
      static_cast<double>(http::ParseId(http::ValueOf(request.form, "modified")).value_or(0));
  const std::string path = http::ValueOf(request.form, "path");
  std::string kept;
  ReadUploads(service, request, [&](const std::vector<Media>& files, const Monitor& /*monitor*/) {
    kept = KeepUpload(service.workspace.config(), files.front().source,
                      path.empty() ? request.uploads.front().name : path, modified_s);
  });
  service.indexer.Reconsider(kept);
  return JsonReply({{"file", kept}}, 201);
}

Reply DeleteUploads(Service& service, const Request& /*request*/) {
  service.indexer.Interrupting([&] { RemoveUploads(service.workspace); });
  service.DropResults();
  return NoContent();
}

std::vector<std::string> NotesOn(const EnrollReport& report) {
  std::vector<std::string> notes{""};
  std::vector<std::string> enrolled;
  for (const EnrollmentPlan& plan : report.plans) {
    if (!plan.NewEmbeddings().empty()) enrolled.push_back(plan.name);
    if (plan.refusal && plan.refusal->kind() == ErrorKind::kSeveralFaces) {
      notes.push_back(plan.name + " was left out, since their tags are on different faces");
    } else if (plan.refusal) {
      notes.push_back(plan.name + " was left out, since no tagged face of theirs is clear enough");
    }
    for (const Warning& warning : plan.warnings)
      notes.push_back(plan.name + ": " + Explained(warning));
  }
  for (const Error& problem : report.problems) notes.emplace_back(problem.what());
  notes.front() =
      fmt::format("found {}, and added faces of {}", Count(std::ssize(report.plans), "name"),
                  enrolled.empty() ? "nobody" : fmt::to_string(fmt::join(enrolled, ", ")));
  return notes;
}

Reply PostTagged(Service& service, const Request& /*request*/) {
  RequireArchive(service);
  return Started(service, service.tasks.Start([&service](const std::filesystem::path& /*folder*/,
                                                         const Monitor& monitor) {
    return Tasks::Result{"", NotesOn(EnrollTaggedInArchive(service.workspace, monitor))};
  }));
}

}  // namespace
}  // namespace facetally::api

std::vector<facetally::Route> facetally::FolderRoutes() {
  return {{"POST", "/api/files", api::PostIndex},
          {"GET", "/api/indexing", api::GetIndexing},
          {"POST", "/api/indexing", api::PostIndexing},
          {"DELETE", "/api/indexing", api::DeleteIndexing},
          {"POST", "/api/uploads", api::PostUpload, RouteKind::kUpload},
          {"DELETE", "/api/uploads", api::DeleteUploads},
          {"POST", "/api/people/tagged", api::PostTagged}};
}
