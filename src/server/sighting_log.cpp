#include "server/sighting_log.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "media/photo.h"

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

SightingLog::SightingLog(Records& records, const RecogniserSlot& recogniser,
                         const ServerOptions& options, GalleryWatch::Complaint complain)
    : records_(records),
      recogniser_(recogniser),
      options_(options),
      complain_(std::move(complain)) {
  Prune();
  thread_ = std::jthread([this](const std::stop_token& stop) { Work(stop); });
}

void SightingLog::Note(const Visit& visit) {
  const std::scoped_lock lock(mutex_);
  if (options_.sighting_days == 0 || waiting_.size() >= kMaxWaiting) return;
  waiting_.push_back(visit);
  changed_.notify_all();
}

void SightingLog::Work(const std::stop_token& stop) {
  bool failing = false;
  for (bool last = false; !last;) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, std::chrono::seconds(30), [&] { return !waiting_.empty(); });
    last = stop.stop_requested();
    const std::deque<Visit> visits = std::exchange(waiting_, {});
    lock.unlock();
    try {
      for (const Visit& visit : visits) Store(visit);
      Prune();
      failing = false;
    } catch (const std::exception& error) {
      if (!std::exchange(failing, true))
        complain_(fmt::format("sightings are not being kept: {}", error.what()));
    }
  }
}

void SightingLog::Store(const Visit& visit) {
  std::vector<Feature> features;
  std::vector<Sample> crops;
  for (const FaceResult& face : visit.faces) {
    features.push_back(face.feature);
    if (crops.size() < kFacesKept)
      crops.push_back({0, face.quality.score, {}, EncodeJpeg(face.crop)});
  }
  const Feature centre = MeanFeature(features);
  const Verdict& verdict = visit.verdict;
  const PersonId nearest = verdict.nearest ? verdict.nearest->person : 0;
  const PersonId person = verdict.state == State::kKnown ? nearest : 0;
  const std::optional<Match> second =
      nearest != 0 ? recogniser_.Get()->RunnerUp(centre, nearest) : std::nullopt;

  records_.Use([&](const Gallery& gallery, Sightings& sightings) {
    if (person != 0 && !gallery.FindById(person)) return;  // Removed meanwhile.
    const Sighting sighting{visit.label,
                            visit.source,
                            EpochSeconds(visit.at),
                            visit.first_s,
                            visit.last_s - visit.first_s,
                            person,
                            verdict.votes,
                            verdict.samples,
                            verdict.threshold,
                            AsCandidate(verdict.nearest, gallery),
                            AsCandidate(second, gallery),
                            centre};
    visit.reported ? sightings.Update(sighting, crops) : sightings.Add(sighting, crops);
  });
}

void SightingLog::Prune() {
  const double since_s =
      EpochSeconds(std::chrono::system_clock::now()) - options_.sighting_days * kDayS;
  records_.Use([&](const Gallery& /*gallery*/, Sightings& sightings) {
    sightings.Prune(since_s, options_.max_sightings);
  });
}

}  // namespace facetally
