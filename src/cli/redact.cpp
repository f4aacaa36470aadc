#include "redact/redact.h"

#include "cli/commands.h"
#include "cli/context.h"
#include "core/name.h"
#include "util/text.h"
#include "util/time.h"

namespace facetally::cli {
namespace {

void PrintReview(const std::vector<ReviewMoment>& review) {
  if (review.empty()) return Tell("No moment stands out as doubtful.");
  Tell("{} a look:", Count(std::ssize(review), "moment deserves", "moments deserve"));
  for (const ReviewMoment& moment : review) {
    const std::string start = Timecode(moment.start_s);
    const std::string end = Timecode(moment.end_s);
    Print("  {:<18} track {:<4} {:<13} {}",
          start == end ? start : fmt::format("{} to {}", start, end), moment.track,
          moment.box.empty() ? "" : fmt::format("at {},{}", moment.box.x, moment.box.y),
          moment.reason);
  }
}

}  // namespace

int Redact(const CommonArgs& common, const ArchiveArgs& args) {
  Context context(common, Workload::kBatch);
  RedactOptions options = args.redact;
  options.style = common.style;
  const bool follows = std::filesystem::exists(options.plan);
  if (follows && common.engine.threshold)
    throw InvalidArgument("{} exists, so no threshold applies; delete it to look again",
                          options.plan);
  const RedactReport report =
      Redact(context.workspace, args.input, args.output, options, context.monitor);
  if (!options.plan.empty() && !follows)
    Tell("Wrote {}. You can edit it, and then give it to this command with --output.",
         options.plan);
  if (!args.output.empty()) {
    Tell("Wrote {}{}. Look it through before you publish it, since a face can be missed.",
         args.output, follows ? " as " + options.plan + " says" : "");
  }
  if (!report.shown.empty())
    Tell("Left clear: {}.", fmt::format("{}", fmt::join(report.shown, ", ")));
  for (const std::string& name : options.keep) {
    if (std::ranges::count(report.shown, NameKey(name),
                           [](const std::string& one) { return NameKey(one); }) == 0)
      Tell("{} is not left clear anywhere.", name);
  }
  PrintReview(report.review);
  return 0;
}

}  // namespace facetally::cli
