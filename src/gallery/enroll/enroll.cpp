#include "gallery/enroll/enroll.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "core/name.h"
#include "gallery/enroll/save.h"
#include "media/input/media_folder.h"

namespace facetally {
namespace {

std::vector<Media> Listed(const std::vector<Media>& sources, EnrollReport& report) {
  MediaList list = ListMedia(sources);
  if (list.media.empty() && !list.problems.empty()) throw Error(list.problems.front());
  std::ranges::move(list.problems, std::back_inserter(report.problems));
  std::ranges::move(list.other, std::back_inserter(report.other_files));
  return std::move(list.media);
}

std::vector<PlanRequest> RequestsFrom(const Gallery& gallery, const std::string& root,
                                      EnrollReport& report) {
  std::vector<std::filesystem::path> places = ListSubfolders(root);
  const bool flat = places.empty();
  if (flat) {
    for (const Media& file : Listed({Media{root}}, report)) places.emplace_back(file.source);
  }
  std::vector<PlanRequest> requests;
  std::map<std::string, std::size_t> index_of_name;  // Two places can spell one name.
  for (const std::filesystem::path& place : places) {
    const std::string name = flat ? place.stem() : place.filename();
    const std::optional<Error> failure = FailureOf([&] {
      const std::vector<Media> files = Listed({Media{place}}, report);
      const auto [entry, is_new] = index_of_name.try_emplace(NameKey(name), requests.size());
      if (is_new) requests.push_back(MakePlanRequest(gallery, name, {}));
      std::ranges::copy(files, std::back_inserter(requests[entry->second].sources));
    });
    if (failure) report.problems.push_back(InContext("cannot enroll " + name, *failure));
  }
  return requests;
}

std::vector<EnrollmentPlan> PlanAll(const std::vector<PlanRequest>& requests,
                                    const MediaReader& reader, const EnrollLimits& limits,
                                    const Monitor& monitor) {
  const auto total = static_cast<double>(requests.size());
  const Progress progress =
      monitor.Stage(requests.size() == 1 ? "Enrolling " + requests.front().name : "Enrolling");
  std::vector<EnrollmentPlan> plans;
  for (const PlanRequest& request : requests) {
    const auto before = static_cast<double>(plans.size());
    plans.push_back(PlanEnrollment(request, reader, limits, [&](double done, double all) {
      progress(before + done / all, total);
    }));
  }
  return plans;
}

void Save(Gallery& gallery, const FaceModels& models, const Config& config,
          std::vector<EnrollmentPlan>& plans) {
  if (std::ranges::none_of(plans, AddsSamples)) return;
  gallery.Write([&] { SaveEnrollments(gallery, models, config.training, plans); });
}

}  // namespace

std::vector<EnrollmentPlan> EnrollAll(Workspace& workspace,
                                      const std::vector<PlanRequest>& requests,
                                      const ClipOptions& clips, const Monitor& monitor) {
  const MediaReader reader = clips.ReaderOf(workspace, monitor);
  std::vector<EnrollmentPlan> plans = PlanAll(requests, reader, workspace.config().enroll, monitor);
  workspace.writer().Change(
      [&](Gallery& gallery) { Save(gallery, reader.models, workspace.config(), plans); });
  return plans;
}

MediaReader ClipOptions::ReaderOf(Workspace& workspace, const Monitor& monitor) const {
  if (!(span.start_s >= 0 && span.end_s > span.start_s))
    throw InvalidArgument("the start must be 0 or more, and the end later than the start");
  MediaReader reader = workspace.Reader(workspace.packs().Models(monitor), monitor);
  reader.source.span = span;
  reader.source.self_contained = self_contained;
  reader.source.rotation = rotation;
  reader.pipeline.blur = Blur::kNone;
  return reader;
}

EnrollReport Enroll(Workspace& workspace, const EnrollRequest& request, const Monitor& monitor) {
  if (request.sources.empty())
    throw InvalidArgument("give at least one clip or photo to enroll from");
  EnrollReport report;
  const std::vector<Media> sources = Listed(request.sources, report);
  PlanRequest wanted = workspace.gallery().Read(
      [&](const Gallery& gallery) { return MakePlanRequest(gallery, request.name, sources); });
  wanted.face = request.face;
  wanted.by_program = request.by_program;
  report.plans = EnrollAll(workspace, {wanted}, request.clips, monitor);
  return report;
}

EnrollReport EnrollFolder(Workspace& workspace, const std::string& folder, const ClipOptions& clips,
                          const Monitor& monitor) {
  EnrollReport report;
  const std::vector<PlanRequest> requests = workspace.gallery().Use(
      [&](const Gallery& gallery) { return RequestsFrom(gallery, folder, report); });
  report.plans = EnrollAll(workspace, requests, clips, monitor);
  return report;
}

Enrolled EnrollOrThrow(Workspace& workspace, const EnrollRequest& request, const Monitor& monitor) {
  const EnrollReport report = Enroll(workspace, request, monitor);
  const EnrollmentPlan& plan = report.plans.front();
  if (plan.refusal && !plan.choices.empty()) throw SeveralFaces(*plan.refusal, plan.choices);
  if (plan.refusal) throw Error(*plan.refusal);

  Enrolled enrolled{
      workspace.gallery().Read([&](const Gallery& gallery) { return gallery.Require(plan.name); }),
      std::ssize(plan.NewEmbeddings()),
      {}};
  const auto skipped = [&](const std::string& why) {
    enrolled.warnings.push_back({WarningKind::kSkippedInput, why});
  };
  for (const Error& problem : report.problems) skipped(problem.what());
  for (const SourcePlan& source : plan.sources) {
    if (source.failure) {
      skipped(source.failure->what());
    } else if (!source.unusable.empty()) {
      skipped(source.source + " was skipped: " + source.unusable);
    }
  }
  std::ranges::copy(plan.warnings, std::back_inserter(enrolled.warnings));
  return enrolled;
}

Gallery EnrollInMemory(Workspace& workspace, const FaceModels& models, const std::string& folder,
                       const Monitor& monitor) {
  Gallery gallery;
  EnrollReport report;
  report.plans = PlanAll(RequestsFrom(gallery, folder, report), workspace.Reader(models, monitor),
                         workspace.config().enroll, monitor);
  Save(gallery, models, workspace.config(), report.plans);
  for (const EnrollmentPlan& plan : report.plans) {
    if (plan.refusal)
      report.problems.push_back(InContext("cannot enroll " + plan.name, *plan.refusal));
    for (const SourcePlan& source : plan.sources) {
      if (source.failure && !plan.refusal) throw Error(*source.failure);
    }
  }
  for (const Error& problem : report.problems)
    workspace.Warn({WarningKind::kSkippedInput, problem.what()});
  if (gallery.CountPeople() == 0)
    throw MakeError(ErrorKind::kNoFace, "nobody could be enrolled from {}", folder);
  return gallery;
}

}  // namespace facetally
