#include "gallery/train/train.h"

#include <algorithm>

#include "cli/context.h"
#include "util/text.h"

namespace facetally::cli {
namespace {

constexpr std::size_t kMaxFindings = 20;  // Of each kind.

void PrintTuning(const TuningResult& tuned, Method method) {
  const elm::DelmOptions& delm = tuned.options.delm;
  std::string chosen = fmt::format("DELM width {}, C {:g}", delm.width, delm.output_c);
  if (method == Method::kGelml21) {
    const elm::ElmOptions& elm = tuned.options.gelml21;
    chosen += fmt::format("; GELML21 input scale {:g}, graph {:g}, ridge {:g}", elm.input_scale,
                          elm.graph, elm.ridge);
  }
  Print("Tuned on {}: {}", Count(tuned.held_out, "held-out face"), chosen);
}

template <typename Finding, typename Say>
void PrintFindings(const std::vector<Finding>& findings, const Say& say) {
  for (std::size_t i = 0; i < std::min(findings.size(), kMaxFindings); ++i) Print(say(findings[i]));
  if (findings.size() > kMaxFindings) Print("... and {} more", findings.size() - kMaxFindings);
}

}  // namespace

int Train(const CommonArgs& common, const TrainOptions& args) {
  Context context(common, Workload::kBatch);
  const TrainReport report = facetally::Train(context.workspace, args, context.monitor);

  Print("Trained {} with {} on {} in {:.1f} s; the threshold is {:.4f}",
        Count(report.people, "person", "people"),
        report.method == Method::kDelm ? "DELM" : "GELML21", report.pack, report.seconds,
        report.threshold);
  if (report.tuning) PrintTuning(*report.tuning, report.method);
  if (const auto& measured = report.calibration) {
    const auto others = std::ssize(measured->not_strangers);
    Print("It names {} of {}{}", measured->accepted, Count(measured->strangers, "stranger"),
          others > 0 ? ", besides enrolled people in " + Count(others, "file") : "");
  }
  std::ranges::for_each(report.warnings, Warn);
  PrintFindings(report.suspects, [](const Suspect& s) {
    return fmt::format("Possibly mislabelled: {} of {}'s {} from {}, {}", s.samples, s.name,
                       Count(s.origin.samples, "sample"), s.origin.label,
                       s.resembles ? "more like " + *s.resembles : "unlike their others");
  });
  PrintFindings(report.doubles, [](const Double& d) {
    return fmt::format("Possibly one person: {} and {} (distance {:.2f})", d.first, d.second,
                       d.distance);
  });
  return 0;
}

}  // namespace facetally::cli
