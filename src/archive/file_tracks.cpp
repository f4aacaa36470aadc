#include "archive/file_tracks.h"

#include <filesystem>

#include "history/grouping.h"
#include "pipeline/files/same_tracks.h"
#include "recognition/comparison.h"
#include "util/time.h"

namespace facetally {
namespace {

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

bool HasSameMiddle(const WholeTrack& track, const TrackPlace& place) {
  return track.middle_s == place.best_s && SameFace(track.box, place.box);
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

  const auto heirs =
      FindSameTracks(gallery.sightings(), old, {found.tracks, models, known, HasSameMiddle});
  for (const auto& [track, same] : heirs) {
    for (const std::size_t heir : same.later) index.CopyCorrections(track, ids[heir]);
  }
  // An edited file's old tracks stay for as long as it has a copy elsewhere.
  if (!known && gallery.files().PathsOf(replaced).size() > 1) return file;
  for (const auto& [track, same] : heirs) index.Replace(track, ids[same.later.front()]);
  return file;
}

}  // namespace facetally
