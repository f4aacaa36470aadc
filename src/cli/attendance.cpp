#include "cli/attendance.h"

#include <fmt/ranges.h>

#include <vector>

#include "util/text.h"

namespace facetally {

void Attendance::OnEvent(const Event& event) {
  if (event.kind != EventKind::kLeft) return;
  const TrackSummary& track = event.track;
  if (const std::optional<std::string> name = track.conclusion.name()) {
    seconds_by_name_[*name] += track.last_s - track.first_s;
  } else {
    ++(event.decision.state == State::kUnknown ? unknown_ : undecided_);
  }
}

std::string Attendance::Describe() const {
  std::vector<std::string> parts;
  parts.reserve(seconds_by_name_.size());
  for (const auto& [name, seconds] : seconds_by_name_) {
    parts.push_back(fmt::format("{} ({:.1f} s)", name, seconds));
  }
  if (unknown_ > 0) parts.push_back(Count(unknown_, "unknown face"));
  if (undecided_ > 0) parts.push_back(Count(undecided_, "face") + " too brief or unclear to judge");
  if (parts.size() < 2) return parts.empty() ? "nobody" : parts.front();
  return fmt::format("{} and {}", fmt::join(parts.begin(), parts.end() - 1, ", "), parts.back());
}

}  // namespace facetally
