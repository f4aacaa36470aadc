#include "server/visit_book.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"

namespace facetally {
namespace {

constexpr std::size_t kMaxFaces = 10;
constexpr double kReportEveryS = 10;
constexpr double kRememberS = 120;
constexpr std::ptrdiff_t kMaxEnded = 30;

}  // namespace

void VisitBook::OnEvent(const Event& event) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = entries_[event.track.id];
  Visit& visit = entry.visit;
  if (event.kind == EventKind::kAppeared) {
    visit.source = source_;
    visit.at = event.moment.at.value_or(std::chrono::system_clock::now());
    visit.label = fmt::format("{}@{}#{}", source_, UtcText(visit.at), event.track.id);
    visit.first_s = event.track.first_s;
  }
  entry.report_at_s = 0;
  if (event.kind != EventKind::kLeft) return;
  if (event.track.conclusion.state != State::kPending) visit.verdict = event.track.conclusion;
  Report(entry);
  entry.ended = true;
}

void VisitBook::OnFrame(const FrameResult& result) {
  const std::scoped_lock lock(mutex_);
  const double time_s = result.frame.moment.time_s;
  for (const FaceResult& face : result.faces) {
    Entry& entry = entries_[face.track];
    Visit& visit = entry.visit;
    visit.last_s = time_s;
    if (face.verdict.state != State::kPending) visit.verdict = face.verdict;
    if (!face.feature.empty()) {
      const auto worse = [&](const FaceResult& kept) {
        return kept.quality.score < face.quality.score;
      };
      visit.faces.insert(std::ranges::find_if(visit.faces, worse), face);
      visit.faces.resize(std::min(visit.faces.size(), kMaxFaces));
    }
    if (time_s >= entry.report_at_s) Report(entry);
  }
  ForgetEnded(time_s);
}

void VisitBook::Report(Entry& entry) {
  if (entry.visit.verdict.state == State::kPending || entry.visit.faces.empty()) return;
  report_(entry.visit);
  entry.visit.reported = true;
  entry.report_at_s = entry.visit.last_s + kReportEveryS;
}

void VisitBook::ForgetEnded(double time_s) {
  auto ended =
      std::ranges::count_if(entries_, [](const auto& entry) { return entry.second.ended; });
  std::erase_if(entries_, [&](const auto& entry) {  // The oldest come first.
    return entry.second.ended &&
           (ended-- > kMaxEnded || time_s - entry.second.visit.last_s > kRememberS);
  });
}

std::optional<Visit> VisitBook::Find(TrackId track) const {
  const std::scoped_lock lock(mutex_);
  const auto entry = entries_.find(track);
  return entry == entries_.end() ? std::nullopt : std::optional(entry->second.visit);
}

}  // namespace facetally
