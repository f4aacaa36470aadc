#include "core/text.h"
#include "pipeline/identify_file.h"
#include "server/json.h"
#include "sinks/json_lines.h"

namespace facetally::api {
namespace {

// A message in the client's terms: its own names for the files, and a field for the flag.
std::string Reworded(std::string message, const Request& request) {
  message = Replaced(message, "--face N", "a face number");
  for (const http::Upload& upload : request.uploads) {
    message = Replaced(message, upload.file, upload.name);
  }
  return message;
}

// Runs `read` with the options and the progress for uploads.
template <typename Read>
auto ReadUploads(Service& service, const Request& request, const Read& read) {
  if (request.uploads.empty()) throw Refusal(400, R"(send a clip or a photo in the field "file")");
  EnrolOptions options = service.settings.enrol;
  options.source.self_contained = true;
  options.pipeline.blur = Blur::kNone;
  const std::stop_token stop = service.closing.get_token();
  const Progress progress = [&](double /*done*/, double /*total*/) {
    if (stop.stop_requested()) throw std::runtime_error("the server is stopping");
  };
  const std::scoped_lock lock(service.reading_upload);
  try {
    auto result = read(options, stop, progress);
    progress(1, 1);  // A clip that was stopped midway looks like a shorter one.
    return result;
  } catch (const Error& error) {
    throw Error("{}", Reworded(error.what(), request));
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

Reply EnrolPerson(Service& service, const Request& request) {
  const std::string name = CheckedName(http::ValueOf(request.form, "name"));
  const std::optional<int> face = FaceIn(request);
  EnrolRequest wanted;
  service.records.Use([&](const Gallery& gallery, const Sightings& /*sightings*/) {
    wanted = MakeEnrolRequest(gallery, name, {});
  });
  for (const http::Upload& upload : request.uploads) wanted.sources.push_back(upload.file);
  EnrolPlan plan = ReadUploads(
      service, request, [&](EnrolOptions options, const auto& stop, const auto& progress) {
        options.face = face;
        return PlanEnrolment(wanted, service.models, options, stop, progress);
      });
  if (plan.refusal) throw Error("{}", Reworded(*plan.refusal, request));

  for (std::size_t i = 0; i < plan.sources.size(); ++i) {
    SourcePlan& source = plan.sources[i];
    source.origin.label = "upload:" + request.uploads[i].name;
    if (source.failure || !source.unusable.empty()) {
      plan.warnings.push_back(
          source.failure.value_or(source.source + " was skipped: " + source.unusable));
    }
  }
  service.records.Change([&](Gallery& gallery, const Sightings& /*sightings*/) {
    StoreEnrolments(gallery, service.models, service.settings.training, {&plan, 1});
  });
  for (std::string& warning : plan.warnings) warning = Reworded(warning, request);
  return EnrolledReply(service, plan);
}

Reply Identify(Service& service, const Request& request) {
  if (request.uploads.size() > 1) throw Refusal(400, "send one file at a time");
  Identities found = ReadUploads(
      service, request, [&](const EnrolOptions& options, const auto& stop, const auto& progress) {
        return IdentifyFile(request.uploads.front().file, service.models, service.recogniser,
                            options.source, options.pipeline, stop, progress);
      });
  if (found.damage) found.damage = Reworded(*found.damage, request);
  return {200, kJson, IdentitiesJson(request.uploads.front().name, found)};
}

}  // namespace
}  // namespace facetally::api

std::vector<facetally::Route> facetally::UploadRoutes() {
  return {{"POST", "/api/people", api::EnrolPerson, RouteKind::kUpload},
          {"POST", "/api/identify", api::Identify, RouteKind::kUpload}};
}
