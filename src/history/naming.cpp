#include "history/naming.h"

#include <algorithm>

namespace facetally {
namespace {

void ForEachFile(const Sightings& sightings, const std::set<SightingId>& tracks,
                 const Naming& naming,
                 const std::function<void(const std::vector<Sighting>&)>& visit) {
  std::vector<Sighting> file;  // A file's tracks have ids in a row.
  for (const SightingId track : tracks) {
    std::optional<Sighting> stored = sightings.Find(track);
    if (!stored || stored->file == 0 || stored->corrected || !IsComparable(*stored, naming))
      continue;
    if (!file.empty() && file.back().file != stored->file) visit(std::exchange(file, {}));
    file.push_back(std::move(*stored));
  }
  visit(file);
}

std::vector<TrackEvidence> EvidenceOfFile(const Sightings& sightings, const Index& index,
                                          const std::vector<Sighting>& tracks) {
  std::vector<TrackEvidence> evidence;
  for (const Sighting& track : tracks) {
    evidence.push_back(EvidenceOf(sightings, track));
    for (const SightingId other : index.EarlierBeside(track.id)) {
      const auto found = std::ranges::lower_bound(tracks, other, {}, &Sighting::id);
      if (found->id == other) evidence.back().beside.push_back(found - tracks.begin());
    }
  }
  return evidence;
}

}  // namespace

TrackEvidence EvidenceOf(const Sightings& sightings, const Sighting& sighting) {
  std::vector<SightingFace> faces = sightings.Embeddings(sighting.id);
  if (faces.empty()) faces.push_back({sighting.centre});
  return {std::move(faces), {}, sighting.file != 0 && sighting.length_s == 0};
}

bool IsComparable(const Sighting& sighting, const Naming& naming) {
  return sighting.IsOf(naming.pack) &&
         (sighting.file != 0 || naming.recogniser.Fits(sighting.centre));
}

Decision VoteAgain(const Sightings& sightings, const Sighting& stored, PersonId voted,
                   const Naming& naming) {
  const bool looser_camera = stored.threshold > naming.distances.threshold;
  const Recogniser recogniser(naming.recogniser,
                              looser_camera ? stored.threshold : naming.recogniser.threshold());
  Decision decision =
      JudgeFile(std::array{EvidenceOf(sightings, stored)}, naming.vote, recogniser).front();
  if (!decision.nearest) return decision;
  if (decision.nearest->distance > stored.threshold) decision.state = State::kUnknown;
  if (decision.nearest->person == voted && decision.certainty >= Certainty::kPossible)
    decision.state = State::kKnown;
  return decision;
}

void JudgeTracks(const Gallery& gallery, const std::set<SightingId>& tracks, const Naming& naming,
                 const std::function<void(const Sighting&, const Decision&)>& deliver) {
  const Sightings sightings = gallery.sightings();
  const Index index = gallery.index();
  const Recogniser recogniser = naming.ForFiles();
  const auto deliver_all = [&](const std::vector<Sighting>& file,
                               const std::vector<Decision>& decisions) {
    for (std::size_t i = 0; i < file.size(); ++i) deliver(file[i], decisions[i]);
  };

  // Files with a near miss wait until everyone's usual face is known.
  UsualFaces usual;
  std::set<SightingId> waiting;
  ForEachFile(sightings, tracks, naming, [&](const std::vector<Sighting>& file) {
    const std::vector<TrackEvidence> evidence = EvidenceOfFile(sightings, index, file);
    const std::vector<Decision> decisions = JudgeFile(evidence, naming.vote, recogniser);
    bool waits = false;
    for (std::size_t i = 0; i < file.size(); ++i) {
      usual.Add(evidence[i], decisions[i]);
      waits = waits || IsNearMiss(evidence[i], decisions[i]);
    }
    if (!waits) return deliver_all(file, decisions);
    for (const Sighting& track : file) waiting.insert(track.id);
  });
  ForEachFile(sightings, waiting, naming, [&](const std::vector<Sighting>& file) {
    deliver_all(file,
                JudgeFile(EvidenceOfFile(sightings, index, file), naming.vote, recogniser, usual));
  });
}

}  // namespace facetally
