#include "pipeline/files/same_tracks.h"

#include "media/jpeg.h"
#include "recognition/comparison.h"

namespace facetally {
namespace {

constexpr double kSameTimeS = 0.5;

struct TrackPair {
  double distance = 0;
  SightingId stored = 0;
  std::size_t track = 0;
};

// Its crops are embedded afresh if another pack may have made its embeddings.
std::vector<SightingFace> StoredFaces(const Sightings& sightings, SightingId track,
                                      const FaceModels& models) {
  std::vector<SightingFace> faces;
  if (sightings.Find(track).value_or(Sighting()).pack == models.identity())
    faces = sightings.Embeddings(track);
  if (!faces.empty()) return faces;
  for (const Sample& crop : sightings.Faces(track)) {
    if (std::optional<EmbeddedFace> embedded = models.Embed(DecodeJpeg(crop.jpeg)))
      faces.push_back({std::move(embedded->embedding), crop.quality});
  }
  return faces;
}

// The nearest first.
std::vector<TrackPair> LikePairs(std::span<const TrackPlace> stored,
                                 const std::map<SightingId, SameTracks>& same,
                                 const LaterReading& later) {
  const bool same_clock = !later.known || later.known->clock_checked;
  const bool same_pictures = later.known && same_clock;
  const Comparison comparison(later.models.distances());
  std::vector<TrackPair> pairs;
  for (const TrackPlace& place : stored) {
    const std::vector<SightingFace>& faces = same.at(place.track).stored_faces;
    const FaceTemplate face = faces.empty() ? FaceTemplate() : TemplateOf(faces);
    for (std::size_t i = 0; i < later.tracks.size(); ++i) {
      const WholeTrack& track = later.tracks[i];
      if (same_clock && (track.start_s > place.time_s + place.length_s + kSameTimeS ||
                         track.end_s < place.time_s - kSameTimeS))
        continue;
      const double distance = same_pictures && later.is_at(track, place)
                                  ? -1
                                  : comparison.Distance(face, TemplateOf(track.faces));
      if (distance <= comparison.Within(Certainty::kVerySure))
        pairs.push_back({distance, place.track, i});
    }
  }
  std::ranges::stable_sort(pairs, {}, &TrackPair::distance);
  return pairs;
}

}  // namespace

std::map<SightingId, SameTracks> FindSameTracks(const Sightings& sightings,
                                                std::span<const TrackPlace> stored,
                                                const LaterReading& later) {
  std::map<SightingId, SameTracks> same;
  for (const TrackPlace& place : stored)
    same[place.track].stored_faces = StoredFaces(sightings, place.track, later.models);
  std::vector<bool> taken(later.tracks.size());
  for (const TrackPair& pair : LikePairs(stored, same, later)) {
    const auto shares_a_frame = [&](std::size_t other) {
      return later.tracks[pair.track].beside.contains(later.tracks[other].id);
    };
    std::vector<std::size_t>& found = same[pair.stored].later;
    if (taken[pair.track] || std::ranges::any_of(found, shares_a_frame)) continue;
    taken[pair.track] = later.one_each;
    found.push_back(pair.track);
  }
  std::erase_if(same, [](const auto& entry) { return entry.second.later.empty(); });
  return same;
}

}  // namespace facetally
