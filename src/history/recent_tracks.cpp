#include "history/recent_tracks.h"

#include <fmt/format.h>

#include <algorithm>

#include "media/jpeg.h"
#include "pipeline/best_faces.h"
#include "redact/paint.h"
#include "util/time.h"

namespace facetally {
namespace {

constexpr std::size_t kMostKeptFaces = 10;
constexpr double kReportEveryS = 10;
constexpr double kRememberS = 120;
constexpr std::ptrdiff_t kMaxEnded = 30;

// Poor faces are kept only for want of others, since these may be enrolled.
void Keep(TrackRecord& record, const FrameResult& result, const FaceResult& face) {
  const auto poor = [](const FaceResult& kept) { return kept.quality.flaw.has_value(); };
  if (!poor(face)) std::erase_if(record.faces, poor);
  if (poor(face) && !std::ranges::all_of(record.faces, poor)) return;
  const bool plain = record.hidden || result.covers.hidden.empty();
  KeepBest(record.faces, {face, record.hidden, plain ? cv::Mat() : ShownCrop(result, face)},
           kMostKeptFaces);
  if (record.faces.front().embedding == face.embedding) record.best_s = result.frame.moment.time_s;
}

}  // namespace

std::vector<FacePicture> TrackRecord::Pictures() const {
  std::vector<FacePicture> pictures;
  for (const KeptFace& face : faces) {
    if (hidden || face.hidden) continue;
    pictures.push_back(
        {face.quality.score, face.with_covers.empty() ? face.crop : face.with_covers});
  }
  if (pictures.empty() && !stand_in.empty()) pictures.push_back({0, stand_in});
  return pictures;
}

std::string TrackRecord::BestCrop() const {
  const std::vector<FacePicture> pictures = Pictures();
  return pictures.empty() ? "" : EncodeJpeg(pictures.front().crop);
}

void RecentTracks::OnEvent(const Event& event) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = entries_[event.track.id];
  TrackRecord& record = entry.record;
  if (event.kind == EventKind::kAppeared) {
    record.source = source_;
    record.at = event.moment.at.value_or(std::chrono::system_clock::now());
    record.label = fmt::format("{}@{}#{}", source_, UtcText(record.at), NumberOf(event.track.id));
    if (process_) record.label += fmt::format(".{}", *process_);
    record.first_s = event.track.first_s;
  }
  entry.report_at_s = 0;
  if (event.kind != EventKind::kLeft) return;
  if (event.track.conclusion.state != State::kPending) record.decision = event.track.conclusion;
  Report(entry);
  entry.ended = true;
}

void RecentTracks::OnFrame(const FrameResult& result) {
  const std::scoped_lock lock(mutex_);
  const double time_s = result.frame.moment.time_s;
  for (const FaceResult& face : result.faces) {
    Entry& entry = entries_[face.track];
    TrackRecord& record = entry.record;
    if (face.decision.state != State::kPending || record.decision.person() == 0)
      record.last_s = time_s;
    if (face.decision.state != State::kPending) record.decision = face.decision;
    if (const bool hidden = IsHidden(result, face); std::exchange(record.hidden, hidden) != hidden)
      record.stand_in = ShownCrop(result, face);
    entry.latest = face.decision;
    // Nothing is added to the sighting of what came from afar, and has proved a picture.
    const bool intrudes =
        face.decision.liveness == Liveness::kPicture && record.decision.state != State::kPending;
    if (!face.embedding.empty() && !intrudes) Keep(record, result, face);
    if (time_s >= entry.report_at_s) Report(entry);
  }
  ForgetEnded(time_s);
}

void RecentTracks::Report(Entry& entry) {
  if (entry.record.decision.state == State::kPending || entry.record.faces.empty()) return;
  report_(entry.record);
  entry.report_at_s = entry.record.last_s + kReportEveryS;
}

void RecentTracks::ForgetEnded(double time_s) {
  auto ended =
      std::ranges::count_if(entries_, [](const auto& entry) { return entry.second.ended; });
  std::erase_if(entries_, [&](const auto& entry) {  // The oldest come first.
    return entry.second.ended &&
           (ended-- > kMaxEnded || time_s - entry.second.record.last_s > kRememberS);
  });
}

void RecentTracks::SetVisit(TrackId track, const Visit& visit) {
  const std::scoped_lock lock(mutex_);
  const auto entry = entries_.find(track);
  if (entry == entries_.end()) return;
  std::optional<Visit>& own = entry->second.record.visit;
  if (own && own->id == visit.id) return;
  own = visit;
  if (Decision& decision = entry->second.record.decision;
      decision.state == State::kPending && visit.person == 0) {
    decision = entry->second.latest;  // They were announced on less than "unknown" takes.
    decision.state = State::kUnknown;
  }
  Report(entry->second);
}

std::optional<TrackRecord> RecentTracks::Find(TrackId track) const {
  const std::scoped_lock lock(mutex_);
  const auto entry = entries_.find(track);
  return entry == entries_.end() ? std::nullopt : std::optional(entry->second.record);
}

}  // namespace facetally
