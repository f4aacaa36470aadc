#include "cli/enroll.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "cli/console.h"
#include "cli/interrupt.h"
#include "core/error.h"
#include "core/text.h"
#include "gallery/name.h"
#include "media/media_folder.h"
#include "media/source_name.h"

namespace facetally::cli {
namespace {

// Reports the folders that are no good, and sets `all_well` to false for them.
std::vector<std::string> MediaIn(const std::vector<std::string>& sources, bool& all_well) {
  const MediaList list = ListMedia(sources);
  if (list.media.empty() && !list.problems.empty()) throw Error("{}", list.problems.front());
  for (const std::string& problem : list.problems) Complain(problem);
  all_well = all_well && list.problems.empty();
  for (const std::string& file : list.other) Tell("Skipped " + file + ": not a photo or a clip");
  return list.media;
}

std::vector<EnrolRequest> RequestsFrom(const Gallery& gallery, const std::string& root,
                                       bool& all_well) {
  const std::vector<std::filesystem::path> folders = ListSubfolders(root);
  if (folders.empty()) {
    throw Error("{} has no folders; --from wants DIR/<person>/<clips and photos>", root);
  }
  std::vector<EnrolRequest> requests;
  std::map<std::string, std::size_t> index_of_name;  // Two folders can spell one name.
  for (const std::filesystem::path& folder : folders) {
    try {
      const std::string name = folder.filename();
      const std::vector<std::string> files = MediaIn({folder}, all_well);
      const auto [entry, is_new] = index_of_name.try_emplace(NameKey(name), requests.size());
      if (is_new) requests.push_back(MakeEnrolRequest(gallery, name, {}));
      std::ranges::copy(files, std::back_inserter(requests[entry->second].sources));
    } catch (const Error& error) {
      Complain(fmt::format("cannot enroll {}: {}", folder.filename().string(), error.what()));
      all_well = false;
    }
  }
  return requests;
}

std::string Describe(const SourcePlan& plan) {
  if (plan.already_enrolled) return "enrolled already";
  if (!plan.unusable.empty()) return "skipped, " + plan.unusable;
  std::vector<std::string> skipped;
  skipped.reserve(plan.skipped.size());
  for (const auto& [reason, count] : plan.skipped)
    skipped.push_back(fmt::format("{} {}", count, reason));
  if (plan.other_people > 0)
    skipped.push_back(Count(plan.other_people, "other person", "other people"));
  return fmt::format("took {}{}{}", Count(std::ssize(plan.samples), "face"),
                     skipped.empty() ? "" : "; skipped ", fmt::join(skipped, ", "));
}

// Returns whether all went well.
bool Report(const EnrolPlan& plan) {
  bool all_well = !plan.refusal;
  const bool said_by_refusal = plan.refusal && plan.sources.size() == 1;
  if (const auto added = std::ssize(plan.NewFeatures()); added > 0) {
    Print(fmt::format("Enrolled {}: {}", plan.name, Count(added, "new face")));
  } else if (!plan.refusal) {
    Print(fmt::format("{}: nothing new", plan.name));
  }
  for (const SourcePlan& source : plan.sources) {
    if (said_by_refusal) break;
    if (source.failure) {
      Complain(*source.failure);
      all_well = false;
    }
    const bool judged = !plan.refusal || !source.unusable.empty();
    if (judged && !source.failure) {
      Print(fmt::format("  {}: {}", PublicName(source.source), Describe(source)));
    }
  }
  if (plan.refusal) Complain(fmt::format("cannot enroll {}: {}", plan.name, *plan.refusal));
  for (const std::string& warning : plan.warnings) {
    Complain(fmt::format("warning: {}: {}", plan.name, warning));
  }
  return all_well;
}

std::vector<EnrolPlan> PlanAll(const std::vector<EnrolRequest>& requests, const FaceModels& models,
                               const EnrolOptions& options) {
  const auto total = static_cast<double>(requests.size());
  ProgressBar bar(requests.size() == 1 ? "Enrolling " + requests.front().name : "Enrolling");
  const Progress progress = bar.Interruptible();
  std::vector<EnrolPlan> plans;
  for (const EnrolRequest& request : requests) {
    const auto before = static_cast<double>(plans.size());
    plans.push_back(
        PlanEnrolment(request, models, options, Stop().get_token(),
                      [&](double done, double all) { progress(before + done / all, total); }));
  }
  return plans;
}

}  // namespace

int EnrollInto(Workspace& workspace, const EnrollArgs& args, const TimeSpan& span) {
  EnrolOptions options = workspace.enrol_options();
  options.source.span = span;
  options.face = args.face;

  bool all_well = true;
  Gallery& gallery = workspace.gallery();
  const std::vector<EnrolRequest> requests =
      args.name
          ? std::vector{MakeEnrolRequest(gallery, *args.name, MediaIn(args.sources, all_well))}
          : RequestsFrom(gallery, args.from, all_well);
  const FaceModels& models = workspace.Models();
  std::vector<EnrolPlan> plans = PlanAll(requests, models, options);
  StoreEnrolments(gallery, models, workspace.config().training, plans);

  for (const EnrolPlan& plan : plans) all_well = Report(plan) && all_well;
  if (!args.name) {
    const auto refused =
        std::ranges::count_if(plans, [](const EnrolPlan& p) { return p.refusal.has_value(); });
    Tell(fmt::format("{} of {} enrolled; the gallery has {}.", std::ssize(plans) - refused,
                     plans.size(), Count(gallery.CountPeople(), "person", "people")));
  }
  return all_well ? 0 : 1;
}

void EnrollFolderQuietly(Gallery& gallery, const FaceModels& models, const Workspace& workspace,
                         const std::string& folder) {
  bool all_well = true;
  std::vector<EnrolPlan> plans =
      PlanAll(RequestsFrom(gallery, folder, all_well), models, workspace.enrol_options());
  StoreEnrolments(gallery, models, workspace.config().training, plans);
  for (const EnrolPlan& plan : plans) {
    const auto failed = [](const SourcePlan& source) { return source.failure.has_value(); };
    if (plan.refusal) {
      Complain(fmt::format("cannot enroll {}: {}", plan.name, *plan.refusal));
    } else if (const auto source = std::ranges::find_if(plan.sources, failed);
               source != plan.sources.end()) {
      throw Error("{}", source->failure.value_or(""));
    }
  }
  if (gallery.CountPeople() == 0) throw Error("nobody could be enrolled from {}", folder);
}

int Enroll(const CommonArgs& common, const EnrollArgs& args) {
  if (args.from.empty() && args.sources.empty()) {
    throw UsageError(
        "give a name and a source, as in `facetally enroll Ada ada.mp4`, or --from DIR");
  }
  Workspace workspace(common, Load::kBatch);
  return EnrollInto(workspace, args, workspace.config().source.span);
}

}  // namespace facetally::cli
