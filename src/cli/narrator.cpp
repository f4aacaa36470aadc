#include "cli/narrator.h"

#include <fmt/format.h>

#include "util/time.h"

namespace facetally {

void Narrator::OnEvent(const Event& event) {
  const TrackSummary& track = event.track;
  const auto before = called_.find(track.id);
  if (event.kind == EventKind::kLeft) {
    if (before == called_.end()) return;
    Say(event, track.last_s,
        fmt::format("{} leaves after {:.1f} s", before->second, track.last_s - track.first_s));
    called_.erase(before);
    return;
  }
  if (event.decision.liveness == Liveness::kPicture) {
    const std::string picture = fmt::format(
        "A picture{} (#{})", event.decision.shown ? " of " + event.decision.shown->name : "",
        NumberOf(track.id));
    if (std::exchange(called_[track.id], picture) != picture)
      Say(event, event.moment.time_s, picture + " is in view");
    return;
  }
  if (event.decision.state == State::kPending) return;
  const std::string now =
      event.decision.name().value_or(fmt::format("An unknown person (#{})", NumberOf(track.id)));
  if (before == called_.end()) {
    Say(event, track.first_s, now + " appears");
  } else if (before->second != now) {
    Say(event, event.moment.time_s,
        event.decision.name()
            ? fmt::format("{} turns out to be {}", before->second, now)
            : fmt::format("{} is no longer recognised (#{})", before->second, NumberOf(track.id)));
  }
  called_[track.id] = now;
}

void Narrator::Say(const Event& event, double time_s, const std::string& what) const {
  const std::optional<ClockTime>& at = event.moment.at;
  say_(fmt::format("{}{}  {}", prefix_, at ? UtcText(*at) : Timecode(time_s), what));
}

}  // namespace facetally
