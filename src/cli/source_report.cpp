#include "cli/source_report.h"

#include "cli/advice.h"
#include "cli/console.h"
#include "util/text.h"

namespace facetally::cli {

void SourceReport::OnEvent(const Event& event) {
  attendance_.OnEvent(event);
  if (narrator_) narrator_->OnEvent(event);
}

void SourceReport::OnFrame(const FrameResult& result) {
  done_s_ = result.frame.moment.time_s;
  on_progress_();
}

void SourceReport::OnOutage(const std::optional<Error>& trouble) {
  trouble ? Complain(Explained(*trouble) + ". Trying again until it works.")
          : Tell(name_ + " is connected.");
}

void SourceReport::OnEnded(const SourceOutcome& outcome) {
  if (outcome.failure) Complain(Explained(*outcome.failure));
  if (!outcome.summary) return;
  const PipelineSummary& summary = *outcome.summary;
  Tell(fmt::format("{}: {} in {:.1f} s ({:.0f} fps{}). Saw {}.", name_,
                   Count(summary.frames, "frame"), summary.seconds,
                   static_cast<double>(summary.frames) / summary.seconds,
                   outcome.dropped ? fmt::format(", {} dropped", *outcome.dropped) : "",
                   attendance_.Describe()));
  if (outcome.learnt) Tell(fmt::format("Learnt {}.", Count(*outcome.learnt, "new view")));
  if (!outcome.recording.empty() && outcome.recording != "-") Tell("Wrote " + outcome.recording);
  if (outcome.damage) Warn({WarningKind::kDamagedInput, *outcome.damage});
}

}  // namespace facetally::cli
