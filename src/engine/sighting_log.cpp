#include "engine/sighting_log.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/sighting_edits.h"
#include "media/jpeg.h"

namespace facetally {
namespace {

constexpr std::size_t kFacesKept = 4;
constexpr std::size_t kMaxWaiting = 200;
constexpr double kDayS = 86400;

double EpochSeconds(ClockTime time) {
  return std::chrono::duration<double>(time.time_since_epoch()).count();
}

Sighting::Candidate AsCandidate(const std::optional<Match>& match, const Gallery& gallery) {
  if (!match || !gallery.FindById(match->person)) return {};
  return {match->person, match->distance};
}

}  // namespace

SightingLog::SightingLog(Workspace& workspace)
    : workspace_(workspace), recogniser_(workspace.LiveRecogniser()) {
  workspace_.gallery().Use([this](Gallery& gallery) { Expire(gallery); });
  thread_ = std::jthread([this](const std::stop_token& stop) { Work(stop); });
}

void SightingLog::Note(const TrackRecord& track) {
  const std::scoped_lock lock(mutex_);
  if (workspace_.config().sightings.days == 0 || waiting_.size() >= kMaxWaiting) return;
  waiting_.push_back(track);
  changed_.notify_all();
}

void SightingLog::Work(const std::stop_token& stop) {
  bool failing = false;
  for (bool last = false; !last;) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, std::chrono::seconds(30), [&] { return !waiting_.empty(); });
    last = stop.stop_requested();
    const std::deque<TrackRecord> tracks = std::exchange(waiting_, {});
    lock.unlock();
    try {
      workspace_.gallery().Use([&](Gallery& gallery) {
        for (const TrackRecord& track : tracks) Store(gallery, track);
        Expire(gallery);
      });
      failing = false;
    } catch (const std::exception& error) {
      if (!std::exchange(failing, true))
        workspace_.Warn(
            {WarningKind::kOther, fmt::format("sightings are not being kept: {}", error.what())});
    }
  }
}

void SightingLog::Store(Gallery& gallery, const TrackRecord& track) const {
  std::vector<Feature> features;
  std::vector<Sample> crops;
  for (const FaceResult& face : track.faces) {
    features.push_back(face.feature);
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
  ReconcileSightings(gallery);
  gallery.WriteSightings([&] {
    if (person != 0 && !gallery.FindById(person)) return;  // Removed meanwhile.
    const Sighting sighting{track.label,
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
    track.reported ? UpdateSighting(gallery.sightings(), sighting, crops)
                   : AddSighting(gallery.sightings(), sighting, crops);
  });
}

void SightingLog::Expire(Gallery& gallery) const {
  const SightingOptions& options = workspace_.config().sightings;
  const double since_s = EpochSeconds(std::chrono::system_clock::now()) - options.days * kDayS;
  gallery.WriteSightings([&] { gallery.sightings().KeepNewest(since_s, options.max); });
}

}  // namespace facetally
