#include "cli/source_report.h"

#include <fmt/ranges.h>

#include "cli/advice.h"
#include "cli/console.h"
#include "util/text.h"

namespace facetally::cli {

void SourceReport::OnEvent(const Event& event) {
  if (narrator_) narrator_->OnEvent(event);
  if (event.kind != EventKind::kLeft) return;
  const TrackSummary& track = event.track;
  if (const std::optional<std::string> name = track.conclusion.name()) {
    seconds_by_name_[*name] += track.last_s - track.first_s;
  } else if (track.conclusion.liveness == Liveness::kPicture) {
    ++pictures_;
  } else {
    ++(event.decision.state == State::kUnknown ? unknown_ : undecided_);
  }
}

std::string SourceReport::WhoWasSeen() const {
  std::vector<std::string> parts;
  parts.reserve(seconds_by_name_.size());
  for (const auto& [name, seconds] : seconds_by_name_) {
    parts.push_back(fmt::format("{} ({:.1f} s)", name, seconds));
  }
  if (unknown_ > 0) parts.push_back(Count(unknown_, "unknown face"));
  if (pictures_ > 0) parts.push_back(Count(pictures_, "picture"));
  if (undecided_ > 0) parts.push_back(Count(undecided_, "face") + " too brief or unclear to judge");
  if (parts.size() < 2) return parts.empty() ? "nobody" : parts.front();
  return fmt::format("{} and {}", fmt::join(parts.begin(), parts.end() - 1, ", "), parts.back());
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
  Tell("{}: {} in {:.1f} s ({:.0f} fps{}). Saw {}.", name_, Count(summary.frames, "frame"),
       summary.seconds, static_cast<double>(summary.frames) / summary.seconds,
       outcome.dropped ? fmt::format(", {} dropped", *outcome.dropped) : "", WhoWasSeen());
  if (outcome.learnt) Tell("Learnt {}.", Count(*outcome.learnt, "new view"));
  if (!outcome.recording.empty() && outcome.recording != "-") Tell("Wrote " + outcome.recording);
  if (outcome.damage) Warn({WarningKind::kDamagedInput, *outcome.damage});
}

}  // namespace facetally::cli
