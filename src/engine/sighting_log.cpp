#include "engine/sighting_log.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/sleep.h"
#include "engine/sighting_edits.h"
#include "media/jpeg.h"
#include "pipeline/whole_tracks.h"

namespace facetally {
namespace {

constexpr std::size_t kFacesKept = 4;
constexpr std::size_t kMaxWaiting = 200;
constexpr std::size_t kLabelsRemembered = 2000;
constexpr double kRetryS = 1;
constexpr double kDayS = 86400;

double EpochSeconds(ClockTime time) {
  return std::chrono::duration<double>(time.time_since_epoch()).count();
}

Sighting::Candidate AsCandidate(const std::optional<Match>& match, const Gallery& gallery) {
  if (!match || !gallery.FindById(match->person)) return {};
  return {match->person, match->distance};
}

// A track's later report takes the place of its earlier one.
void Enqueue(std::deque<TrackRecord>& queue, const TrackRecord& track) {
  const auto earlier = std::ranges::find(queue, track.label, &TrackRecord::label);
  if (earlier != queue.end()) {
    *earlier = track;
  } else if (queue.size() < kMaxWaiting) {
    queue.push_back(track);
  }
}

}  // namespace

SightingLog::SightingLog(Workspace& workspace)
    : workspace_(workspace), recogniser_(workspace.LiveRecogniser()) {
  workspace_.gallery().Use([this](Gallery& gallery) { Expire(gallery); });
  thread_ = std::jthread([this](const std::stop_token& stop) { Work(stop); });
}

void SightingLog::Note(const TrackRecord& track) {
  const std::scoped_lock lock(mutex_);
  if (workspace_.config().sightings.days == 0) return;
  Enqueue(waiting_, track);
  changed_.notify_all();
}

void SightingLog::Work(const std::stop_token& stop) {
  bool failing = false;
  std::deque<TrackRecord> tracks;
  for (bool last = false; !last;) {
    if (failing) SleepFor(kRetryS, stop);
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, std::chrono::seconds(30),
                      [&] { return !waiting_.empty() || !tracks.empty(); });
    last = stop.stop_requested();
    for (const TrackRecord& track : std::exchange(waiting_, {})) Enqueue(tracks, track);
    lock.unlock();
    try {
      StoreAll(tracks);
      failing = false;
    } catch (const std::exception& error) {
      if (!std::exchange(failing, true))
        workspace_.Warn(
            {WarningKind::kOther, fmt::format("sightings are not being kept: {}", error.what())});
    }
  }
}

void SightingLog::StoreAll(std::deque<TrackRecord>& tracks) {
  workspace_.gallery().Use([&](Gallery& gallery) {
    for (; !tracks.empty(); tracks.pop_front()) Store(gallery, tracks.front());
    Expire(gallery);
  });
}

void SightingLog::Store(Gallery& gallery, const TrackRecord& track) {
  std::vector<Feature> features;
  std::vector<Sample> crops;
  std::vector<SightingFace> evidence;
  for (const FaceResult& face : track.faces) {
    features.push_back(face.feature);
    evidence.push_back(AsSightingFace(face));
    if (crops.size() < kFacesKept)
      crops.push_back({0, face.quality.score, {}, EncodeJpeg(face.crop)});
  }
  const Feature centre = MeanFeature(features);
  const Verdict& verdict = track.verdict;
  const PersonId nearest = verdict.nearest ? verdict.nearest->person : 0;
  const PersonId person = verdict.person();
  const std::optional<Match> second =
      nearest != 0 ? recogniser_.Get()->RunnerUp(centre, nearest) : std::nullopt;

  gallery.PrepareSightings();
  const bool again = std::ranges::count(stored_, track.label) > 0;
  bool kept = false;
  gallery.WriteSightings([&] {
    if (person != 0 && !gallery.FindById(person)) return;  // Removed meanwhile.
    Sighting sighting{track.label,
                      track.source,
                      EpochSeconds(track.at),
                      track.first_s,
                      track.last_s - track.first_s,
                      person,
                      verdict.votes,
                      verdict.samples,
                      verdict.threshold,
                      AsCandidate(verdict.nearest, gallery),
                      AsCandidate(second, gallery),
                      centre};
    sighting.best_s = track.best_s;
    sighting.box = track.faces.front().box;
    again ? UpdateSighting(gallery.sightings(), sighting, crops)
          : AddSighting(gallery.sightings(), sighting, crops);
    if (const std::optional<Sighting> stored = gallery.sightings().FindByLabel(track.label)) {
      gallery.sightings().SetFeatures(stored->id, evidence);
      if (track.visit)
        gallery.sightings().SetVisit(stored->id, track.visit->id, *track.visit->scene);
    }
    kept = true;
  });
  if (!kept) return;
  std::erase(stored_, track.label);
  stored_.push_back(track.label);
  if (stored_.size() > kLabelsRemembered) stored_.pop_front();
}

void SightingLog::Expire(Gallery& gallery) const {
  const SightingOptions& options = workspace_.config().sightings;
  const double since_s = EpochSeconds(std::chrono::system_clock::now()) - options.days * kDayS;
  gallery.WriteSightings([&] { gallery.sightings().KeepNewest(since_s, options.max); });
}

}  // namespace facetally
