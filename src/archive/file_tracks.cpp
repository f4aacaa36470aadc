#include "archive/file_tracks.h"

#include <filesystem>

#include "history/grouping.h"
#include "media/jpeg.h"
#include "recognition/comparison.h"
#include "util/time.h"

namespace facetally {
namespace {

constexpr double kSameTimeS = 0.5;

// Returns their ids, in their order.
std::vector<SightingId> AddTracks(const Gallery& gallery, const std::string& path,
                                  const FileTracks& found, FileId file) {
  const Sightings sightings = gallery.sightings();
  const Index index = gallery.index();
  const std::string name = std::filesystem::path(path).filename();
  std::map<TrackId, SightingId> stored;
  std::vector<SightingId> ids;
  for (const WholeTrack& track : found.tracks) {
    Sighting sighting;
    sighting.label =
        fmt::format("{}@{}#{}-{}", name, Timecode(track.start_s), file, NumberOf(track.id));
    while (index.HasLabel(sighting.label)) sighting.label += '+';
    sighting.at_s = found.file.at_s + track.start_s;
    sighting.time_s = track.start_s;
    sighting.length_s = track.end_s - track.start_s;
    sighting.file = file;
    sighting.best_s = track.middle_s;
    sighting.box = track.box;
    const SightingId id = ids.emplace_back(sightings.Put(sighting));
    sightings.SetFaces(id, track.crops);
    sightings.SetEmbeddings(id, track.faces);
    std::vector<SightingId> beside;
    for (const TrackId other : track.beside) {
      if (stored.contains(other)) beside.push_back(stored[other]);
    }
    index.Add(id, TemplateOf(track.faces).embedding, track.clear, beside);
    stored[track.id] = id;
  }
  return ids;
}

struct Successor {
  double distance = 0;
  SightingId old = 0;
  std::size_t track = 0;  // Among the new ones.
};

// The nearest first. The old crops are embedded afresh, since another pack may have made them.
// `known` is the file as it was stored, unless its content has changed.
std::vector<Successor> Successors(const Sightings& sightings, const FaceModels& models,
                                  std::span<const TrackPlace> old,
                                  std::span<const WholeTrack> tracks,
                                  const std::optional<StoredFile>& known) {
  const bool same_clock = !known || known->clock_checked;
  const bool same_pictures = known && same_clock;
  const Comparison comparison(models.distances());
  std::vector<Successor> pairs;
  for (const TrackPlace& place : old) {
    std::vector<SightingFace> faces;
    for (const Sample& crop : sightings.Faces(place.track)) {
      if (std::optional<EmbeddedFace> embedded = models.Embed(DecodeJpeg(crop.jpeg)))
        faces.push_back({std::move(embedded->embedding), crop.quality});
    }
    const FaceTemplate face = faces.empty() ? FaceTemplate() : TemplateOf(faces);
    for (std::size_t i = 0; i < tracks.size(); ++i) {
      const WholeTrack& track = tracks[i];
      if (same_clock && (track.start_s > place.time_s + place.length_s + kSameTimeS ||
                         track.end_s < place.time_s - kSameTimeS))
        continue;
      const bool same_spot =
          same_pictures && track.middle_s == place.best_s && SameFace(track.box, place.box);
      const double distance = same_spot ? 0 : comparison.Distance(face, TemplateOf(track.faces));
      if (distance <= comparison.Within(Certainty::kVerySure))
        pairs.push_back({distance, place.track, i});
    }
  }
  std::ranges::stable_sort(pairs, {}, &Successor::distance);
  return pairs;
}

}  // namespace

FileId StoreFileTracks(const Gallery& gallery, const FaceModels& models, const std::string& path,
                       const std::string& fingerprint, const FileTracks& found, FileId replaced) {
  const Index index = gallery.index();
  const std::optional<StoredFile> known = gallery.files().WithContent(fingerprint);
  if (known) index.KeepOnlyCorrectedIn(known->id);
  const std::vector<TrackPlace> old = index.PlacesCorrectedIn(known ? known->id : replaced);
  const FileId file = gallery.files().Put(found.file, fingerprint, models.identity());
  const std::vector<SightingId> ids = AddTracks(gallery, path, found, file);

  std::map<SightingId, std::vector<std::size_t>> heirs;
  std::vector<bool> taken(ids.size());
  for (const Successor& pair : Successors(gallery.sightings(), models, old, found.tracks, known)) {
    const auto shares_a_frame = [&](std::size_t heir) {
      return found.tracks[pair.track].beside.contains(found.tracks[heir].id);
    };
    if (taken[pair.track] || std::ranges::any_of(heirs[pair.old], shares_a_frame)) continue;
    taken[pair.track] = true;
    heirs[pair.old].push_back(pair.track);
    index.CopyCorrections(pair.old, ids[pair.track]);
  }
  // An edited file's old tracks stay for as long as it has a copy elsewhere.
  if (!known && gallery.files().PathsOf(replaced).size() > 1) return file;
  for (const auto& [track, nearest] : heirs) index.Replace(track, ids[nearest.front()]);
  return file;
}

}  // namespace facetally
