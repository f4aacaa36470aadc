#include "history/track_report.h"

#include "history/sighting_edits.h"
#include "media/jpeg.h"
#include "recognition/observation.h"

namespace facetally {
namespace {

constexpr std::size_t kFacesKept = 4;

Sighting::Candidate AsCandidate(const std::optional<Match>& match) {
  if (!match) return {};
  return {match->person, match->distance};
}

}  // namespace

TrackReport ReportOf(const TrackRecord& track, const Recogniser& recogniser,
                     const std::string& pack) {
  const Decision& decision = track.decision;
  TrackReport report{.sighting = {track.label,
                                  track.source,
                                  EpochSeconds(track.at),
                                  track.first_s,
                                  track.last_s - track.first_s,
                                  decision.person(),
                                  decision.votes,
                                  decision.samples,
                                  decision.threshold,
                                  AsCandidate(decision.nearest),
                                  {},
                                  {}},
                     .visit = track.visit,
                     .comparison = recogniser.comparison()};
  std::vector<Embedding> embeddings;
  for (const FaceResult& face : track.faces) {
    embeddings.push_back(face.embedding);
    report.faces.push_back(AsSightingFace(face.embedding, face.quality));
  }
  for (const auto& [quality, crop] : track.Pictures()) {
    if (report.crops.size() < kFacesKept)
      report.crops.push_back({0, quality, {}, EncodeJpeg(crop)});
  }
  Sighting& sighting = report.sighting;
  sighting.centre = MeanEmbedding(embeddings);
  if (decision.nearest)
    sighting.runner_up =
        AsCandidate(recogniser.RunnerUp(TemplateOf(report.faces), decision.nearest->person));
  sighting.pack = pack;
  sighting.best_s = track.best_s;
  sighting.box = track.faces.front().box;
  return report;
}

bool StoreReport(Gallery& gallery, const TrackReport& report, bool stored_before) {
  bool kept = false;
  gallery.PrepareSightings();
  gallery.WriteAtCameras([&] {
    const Sightings sightings = gallery.sightings();
    Sighting sighting = report.sighting;
    sighting.person = gallery.PresentId(sighting.person);
    if (sighting.person == 0 && report.sighting.person != 0) return;
    for (Sighting::Candidate* candidate : {&sighting.nearest, &sighting.runner_up}) {
      candidate->person = gallery.PresentId(candidate->person);
      if (candidate->person == 0) *candidate = {};
    }
    // It may be there already, if a database took it and the answer was lost.
    stored_before || sightings.FindByLabel(sighting.label)
        ? UpdateSighting(sightings, sighting, report.crops, report.comparison)
        : AddSighting(sightings, sighting, report.crops, report.comparison);
    if (const std::optional<Sighting> stored = sightings.FindByLabel(sighting.label)) {
      sightings.SetEmbeddings(stored->id, report.faces);
      if (report.visit) sightings.SetVisit(stored->id, report.visit->id, *report.visit->scene);
    }
    kept = true;
  });
  return kept;
}

}  // namespace facetally
