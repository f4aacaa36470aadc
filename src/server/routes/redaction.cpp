#include <sstream>

#include "archive/indexing.h"
#include "redact/look.h"
#include "redact/paint.h"
#include "redact/plan_file.h"
#include "redact/redact.h"
#include "server/routes/media_work.h"
#include "util/output_file.h"
#include "util/temp_folder.h"
#include "util/text.h"

namespace facetally::api {
namespace {

constexpr std::size_t kMostLossesInHeader = 10;

std::vector<std::string> NamesIn(const Request& request, const char* field) {
  std::vector<std::string> names;
  std::istringstream lines(Replaced(http::ValueOf(request.form, field), "\r", ""));
  for (std::string name; std::getline(lines, name);) {
    if (!name.empty()) names.push_back(name);
  }
  return names;
}

RedactOptions RedactOptionsIn(const Request& request) {
  RequireOneUpload(request);
  RedactOptions options{NamesIn(request, "keep"), NamesIn(request, "hide")};
  if (const std::string style = http::ValueOf(request.form, "style"); !style.empty())
    options.style = StyleNamed(style);
  if (request.plan) options.plan = request.plan->file;
  return options;
}

Reply PostPlan(Service& service, const Request& request) {
  const RedactOptions options = RedactOptionsIn(request);
  Plan plan;
  ReadUploads(service, request, [&](const std::vector<Media>& files, const Monitor& monitor) {
    plan = MakePlan(service.workspace, files.front().source, options, /*names=*/true, monitor);
  });
  plan.file.name = request.uploads.front().name;
  return {200, kJson, PlanText(plan)};
}

Reply PostRedaction(Service& service, const Request& request) {
  const RedactOptions options = RedactOptionsIn(request);
  auto folder = std::make_shared<TempFolder>();
  std::string output = folder->path() / "redacted";
  RedactReport report;
  ReadUploads(service, request, [&](const std::vector<Media>& files, const Monitor& monitor) {
    output += RedactedExtension(files.front().source);
    report = Redact(service.workspace, files.front().source, output, options, monitor);
  });
  Reply reply =
      FileReply(output, output.ends_with(".jpg") ? "image/jpeg" : "video/mp4", std::move(folder));
  report.left_out.resize(std::min(report.left_out.size(), kMostLossesInHeader));
  for (std::string& loss : report.left_out) loss = Reworded(loss, request);
  reply.headers["Facetally-Left-Out"] =
      Json(report.left_out).dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
  return reply;
}

std::vector<std::string> NamesOf(const Json& body, const char* member) {
  const Json names = body.value(member, Json::array());
  if (!names.is_array() || !std::ranges::all_of(names, &Json::is_string))
    throw Refusal(400, R"(send JSON like {{"{}": ["Ada"]}})", member);
  return names;
}

std::string StemOf(const IndexedFile& file) { return std::filesystem::path(file.path).stem(); }

Reply PostFilePlan(Service& service, const Request& request) {
  const Json body = BodyOf(request);
  const auto look = [&service, file = LocateFile(service.workspace, request.ids.front()),
                     options = RedactOptions{NamesOf(body, "keep"), NamesOf(body, "hide")}](
                        const std::filesystem::path& folder, const Monitor& monitor) {
    const std::string name = FileNameOf(StemOf(file), " plan.json");
    WriteFile(folder / name,
              PlanText(service.looks.MakePlan(service.workspace, file.path, options, monitor)));
    return Tasks::Result{name};
  };
  return Started(service, service.tasks.Start(look));
}

Reply PostFileRedaction(Service& service, const Request& request) {
  const IndexedFile file = LocateFile(service.workspace, request.ids.front());
  RedactOptions options = RedactOptionsIn(request);
  auto own = std::make_shared<TempFolder>();
  if (request.plan) {  // The upload goes with the request.
    options.plan = own->path() / "the plan";
    std::filesystem::rename(request.plan->file, options.plan);
  }
  const auto render = [&service, file, options](const std::filesystem::path& folder,
                                                const Monitor& monitor) {
    const std::string name = FileNameOf(StemOf(file), " redacted" + RedactedExtension(file.path));
    return Tasks::Result{
        name, Redact(service.workspace, file.path, folder / name, options, monitor).left_out};
  };
  return Started(service, service.tasks.Start(render, std::move(own)));
}

}  // namespace
}  // namespace facetally::api

std::vector<facetally::Route> facetally::RedactionRoutes() {
  return {{"POST", "/api/redact", api::PostRedaction, RouteKind::kUpload},
          {"POST", "/api/redact/plan", api::PostPlan, RouteKind::kUpload},
          {"POST", "/api/files/{id}/plan", api::PostFilePlan},
          {"POST", "/api/files/{id}/redact", api::PostFileRedaction, RouteKind::kUpload}};
}
