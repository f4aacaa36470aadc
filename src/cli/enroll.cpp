#include <fmt/ranges.h>

#include <algorithm>

#include "cli/advice.h"
#include "cli/context.h"
#include "core/name.h"
#include "gallery/corrections.h"
#include "gallery/enroll/tagged.h"
#include "media/input/source_name.h"
#include "util/text.h"

namespace facetally::cli {
namespace {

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
bool PrintPlan(const EnrollmentPlan& plan) {
  bool all_well = !plan.refusal;
  const bool said_by_refusal = plan.refusal && plan.sources.size() == 1;
  if (const auto added = std::ssize(plan.NewEmbeddings()); added > 0) {
    Print("Enrolled {}: {}", plan.name, Count(added, "new face"));
  } else if (!plan.refusal) {
    Print("{}: nothing new", plan.name);
  }
  for (const SourcePlan& source : plan.sources) {
    if (said_by_refusal) break;
    if (source.failure) {
      Complain(Explained(*source.failure));
      all_well = false;
    }
    const bool judged = !plan.refusal || !source.unusable.empty();
    if (judged && !source.failure) {
      Print("  {}: {}", source.source, Describe(source));
    }
  }
  if (plan.refusal)
    Complain(fmt::format("cannot enroll {}: {}", plan.name, Explained(*plan.refusal)));
  for (const Warning& warning : plan.warnings)
    Warn({warning.kind, plan.name + ": " + warning.cause, warning.subjects});
  return all_well;
}

int EnrollGroup(const CommonArgs& common, const std::string& name, GroupId group) {
  Context context(common, Workload::kBatch);
  const Enrolled enrolled = NameGroup(context.workspace, group, name).enrolled;
  Print("Enrolled {}: {} from group {}", enrolled.person.name, Count(enrolled.added, "new face"),
        group);
  std::ranges::for_each(enrolled.warnings, Warn);
  return 0;
}

// A name typed without quotes spills into the sources, and would be enrolled as its first word.
void RequireWholeName(const std::string& name, const std::vector<std::string>& sources) {
  const auto is_word = [](const std::string& source) {
    std::error_code ignored;
    const std::size_t dot = source.find('.');
    return KindOf(source) == SourceKind::kFile && !std::filesystem::exists(source, ignored) &&
           source.find('/') == std::string::npos &&
           (dot == std::string::npos || source.ends_with('.'));
  };
  const auto rest = std::ranges::find_if_not(sources, is_word);
  if (rest == sources.begin() || rest == sources.end()) return;
  throw MakeError(ErrorKind::kMissingFile,
                  "there is no file {}; if it is a part of the name, put that in quotes, as in "
                  "`facetally enroll \"{} {}\" ...`",
                  sources.front(), name, fmt::join(sources.begin(), rest, " "));
}

}  // namespace

bool PrintReport(const EnrollReport& report) {
  for (const Error& problem : report.problems) Complain(Explained(problem));
  for (const std::string& file : report.other_files)
    Tell("Skipped " + file + ": not a photo or a clip");
  bool all_well = report.problems.empty();
  for (const EnrollmentPlan& plan : report.plans) all_well = PrintPlan(plan) && all_well;
  return all_well;
}

int Enroll(const CommonArgs& common, const EnrollArgs& args) {
  if (args.group && args.name) return EnrollGroup(common, TidyName(*args.name), *args.group);
  if (args.from.empty() && args.tagged.empty() && args.sources.empty()) {
    throw InvalidArgument(
        "give a name and a source, as in `facetally enroll Ada ada.mp4`, or --from DIR");
  }
  if (args.name) RequireWholeName(*args.name, args.sources);
  const ClipOptions clips = ClipsFrom(common);
  Context context(common, Workload::kBatch);
  if (args.name) {
    const EnrollRequest request{*args.name, MediaNamed(args.sources), args.face, clips};
    return PrintReport(facetally::Enroll(context.workspace, request, context.monitor)) ? 0 : 1;
  }
  const std::vector<Media> tagged{Media{args.tagged}};
  const EnrollReport report =
      args.tagged.empty() ? EnrollFolder(context.workspace, args.from, clips, context.monitor)
                          : EnrollTagged(context.workspace, tagged, context.monitor);
  const bool all_well = PrintReport(report);
  const auto enrolled =
      std::ranges::count_if(report.plans, [](const EnrollmentPlan& plan) { return !plan.refusal; });
  Tell("{} of {} enrolled; the gallery has {}.", enrolled, report.plans.size(),
       Count(context.workspace.CountPeople(), "person", "people"));
  return all_well ? 0 : 1;
}

}  // namespace facetally::cli
