#include "redact/redact.h"

#include "cli/commands.h"
#include "cli/context.h"
#include "util/text.h"
#include "util/time.h"

namespace facetally::cli {
namespace {

void PrintReview(const std::vector<ReviewMoment>& review) {
  if (review.empty()) return;
  Tell("{} a look:", Count(std::ssize(review), "moment deserves", "moments deserve"));
  for (const ReviewMoment& moment : review) {
    const std::string start = Timecode(moment.start_s);
    const std::string end = Timecode(moment.end_s);
    Print("  {:<18} track {:<4} {}", start == end ? start : fmt::format("{} to {}", start, end),
          moment.track, moment.reason);
  }
}

}  // namespace

int Redact(const CommonArgs& common, const ArchiveArgs& args) {
  Context context(common, Workload::kBatch);
  RedactOptions options = args.redact;
  options.style = common.style;
  const bool follows = std::filesystem::exists(options.plan);
  const RedactReport report =
      Redact(context.workspace, args.input, args.output, options, context.monitor);
  if (!options.plan.empty() && !follows)
    Tell("Wrote {}. You can edit it, and then give it to this command with --output.",
         options.plan);
  if (!args.output.empty()) {
    Tell("Wrote {}{}. Look it through before you publish it, since a face can be missed.",
         args.output, follows ? " as " + options.plan + " says" : "");
  }
  PrintReview(report.review);
  return 0;
}

}  // namespace facetally::cli
