#include "archive/find.h"

#include <set>

#include "archive/indexing.h"
#include "gallery/identify.h"
#include "history/grouping.h"
#include "history/naming.h"
#include "history/refresh.h"
#include "history/track_groups.h"
#include "media/input/source_name.h"
#include "util/time.h"

namespace facetally {
namespace {

constexpr double kBridgedGapS = 0.5;  // A face that is lost for less has not left.
constexpr double kLongestHandlesS = 600;

// The files and cameras that a query looks at.
class Scope {
 public:
  Scope(const Gallery& gallery, std::string within)
      : files_(gallery.files()), within_(std::move(within)) {
    if (within_.empty()) return;
    for (const FilePath& path : files_.PathsWithin(IndexedPath(within_)))
      paths_.emplace(path.file, path.path);
    if (paths_.empty() &&
        std::ranges::count(gallery.index().PlacesAtCameras(), within_, &TrackPlace::camera) == 0)
      throw MakeError(ErrorKind::kNotFound, "the index has nothing from {}", PublicName(within_));
  }

  // Null if it is out of scope.
  std::shared_ptr<const IndexedFile> FileOf(const TrackPlace& place) {
    const double midnight_s = place.file == 0 ? LocalMidnight(place.at_s) : 0;
    const auto [known, is_new] = known_.try_emplace({place.file, place.camera, midnight_s});
    if (!is_new) return known->second;
    std::optional<IndexedFile> file =
        place.file == 0 ? IndexedFile{0, place.camera, midnight_s} : files_.Find(place.file);
    if (file && Admit(*file)) known->second = std::make_shared<IndexedFile>(std::move(*file));
    return known->second;
  }

  // Whether it is in scope. If so, it gets the path under which it is.
  bool Admit(IndexedFile& file) const {
    if (within_.empty()) return true;
    if (file.is_camera()) return file.path == within_;
    const auto path = paths_.find(file.id);
    if (path != paths_.end()) file.path = path->second;
    return path != paths_.end();
  }

 private:
  const IndexedFiles files_;
  const std::string within_;
  std::map<FileId, std::string> paths_;
  std::map<std::tuple<FileId, std::string, double>, std::shared_ptr<const IndexedFile>> known_;
};

auto PlaceInOrder(const Stretch& stretch) {
  return std::tie(stretch.file->path, stretch.file->at_s, stretch.start_s);
}

// Joins the tracks of one person that follow each other closely. The look is the longest track's.
std::vector<Stretch> Joined(const std::vector<TrackPlace>& places,
                            const std::map<PersonId, std::string>& names, Scope& scope) {
  std::vector<Stretch> tracks;
  for (const TrackPlace& place : places) {
    Stretch track{scope.FileOf(place)};
    if (!track.file) continue;
    track.start_s = place.file == 0 ? place.at_s - track.file->at_s : place.time_s;
    track.end_s = track.start_s + place.length_s;
    if (names.contains(place.person)) track.names = {names.at(place.person)};
    track.time_s = track.start_s + place.best_s - place.time_s;
    track.box = place.box;
    track.sighting = place.track;
    tracks.push_back(std::move(track));
  }
  std::ranges::stable_sort(tracks, {}, [](const Stretch& track) {
    return std::tuple_cat(std::tie(track.names), PlaceInOrder(track));
  });
  std::vector<Stretch> stretches;
  double longest_s = 0;
  for (Stretch& track : tracks) {
    const double length_s = track.end_s - track.start_s;
    if (!stretches.empty() && !track.file->is_photo() && stretches.back().file == track.file &&
        stretches.back().names == track.names &&
        track.start_s <= stretches.back().end_s + kBridgedGapS) {
      const TimeSpan both{stretches.back().start_s, std::max(stretches.back().end_s, track.end_s)};
      if (length_s > longest_s) stretches.back() = std::move(track);
      stretches.back().start_s = both.start_s;
      stretches.back().end_s = both.end_s;
      longest_s = std::max(longest_s, length_s);
    } else {
      stretches.push_back(std::move(track));
      longest_s = length_s;
    }
  }
  std::ranges::stable_sort(stretches, {}, PlaceInOrder);
  return stretches;
}

// With the query's handles, and only those of its dates. Stretches that then meet are joined.
std::vector<Stretch> Trimmed(std::vector<Stretch> found, const TimeSpan& dates, double handles_s) {
  std::erase_if(found, [&](const Stretch& stretch) {
    const double at_s = stretch.file->at_s + stretch.start_s;
    return at_s < dates.start_s || at_s >= dates.end_s;
  });
  if (handles_s == 0) return found;
  std::vector<Stretch> widened;
  std::map<std::pair<const IndexedFile*, std::vector<std::string>>, std::size_t> latest;
  for (Stretch& stretch : found) {
    const IndexedFile& file = *stretch.file;
    if (file.is_camera() || file.is_photo()) {
      widened.push_back(std::move(stretch));
      continue;
    }
    stretch.start_s = std::max(0.0, stretch.start_s - handles_s);
    stretch.end_s = std::max(stretch.end_s, std::min(file.length_s, stretch.end_s + handles_s));
    const auto [place, is_first] = latest.try_emplace({&file, stretch.names}, widened.size());
    if (!is_first && stretch.start_s <= widened[place->second].end_s) {
      widened[place->second].end_s = std::max(widened[place->second].end_s, stretch.end_s);
    } else {
      place->second = widened.size();
      widened.push_back(std::move(stretch));
    }
  }
  return widened;
}

// Where somebody from each list is in view. It keeps a look that falls inside, if there is one.
std::vector<Stretch> Together(const std::vector<Stretch>& first,
                              const std::vector<Stretch>& second) {
  std::multimap<const IndexedFile*, const Stretch*> by_file;
  for (const Stretch& stretch : second) by_file.emplace(stretch.file.get(), &stretch);
  std::vector<Stretch> shared;
  for (const Stretch& one : first) {
    for (auto [entry, end] = by_file.equal_range(one.file.get()); entry != end; ++entry) {
      const Stretch& other = *entry->second;
      Stretch both = one;
      both.start_s = std::max(one.start_s, other.start_s);
      both.end_s = std::min(one.end_s, other.end_s);
      // The ends of two people in shot and counter-shot can overlap by about a gap.
      if (!one.file->is_photo() && both.end_s - both.start_s < kBridgedGapS) continue;
      both.names.insert(both.names.end(), other.names.begin(), other.names.end());
      if (both.time_s < both.start_s || both.time_s > both.end_s) {
        both.time_s = (both.start_s + both.end_s) / 2;
        both.box = {};
      }
      shared.push_back(std::move(both));
    }
  }
  return shared;
}

std::map<PersonId, std::string> NamesOf(const Gallery& gallery) {
  std::map<PersonId, std::string> names;
  for (const Person& person : gallery.People()) names[person.id] = person.name;
  return names;
}

std::vector<TrackPlace> PlacesLike(const Gallery& gallery, const std::string& pack,
                                   const FaceTemplate& face, const Comparison& comparison) {
  const Sightings sightings = gallery.sightings();
  std::vector<Sighting> near = sightings.List({});
  std::erase_if(near, [&](const Sighting& one) {
    return !one.IsOf(pack) || !comparison.MayVoteFor(face.embedding, one.centre);
  });
  for (const SightingId track :
       TracksNear(gallery.index(), pack, {&face.embedding, 1}, comparison)) {
    if (std::optional<Sighting> one = sightings.Find(track)) near.push_back(std::move(*one));
  }
  std::vector<TrackPlace> places;
  for (const Sighting& one : near) {
    if (comparison.Same(face, TemplateOf(EvidenceOf(sightings, one).faces), Certainty::kName))
      std::ranges::move(gallery.index().PlacesOfTrack(one.id), std::back_inserter(places));
  }
  return places;
}

void CheckQuery(const Query& query) {
  if (std::ranges::count(
          std::array{!query.names.empty(), query.group.has_value(), !query.like.empty()}, true) > 1)
    throw InvalidArgument("look for names, a group or a face like a photo, but only one of these");
  if (query.handles_s >= 0 && query.handles_s <= kLongestHandlesS) return;
  throw Error(ErrorKind::kInvalidArgument,
              fmt::format("handles must be from 0 to {} seconds", kLongestHandlesS), {"handles"});
}

}  // namespace

std::vector<Stretch> FindStretches(Workspace& workspace, const Query& query,
                                   const Monitor& monitor) {
  CheckQuery(query);
  const TimeSpan dates = SpanBetween(query.since, query.until);
  query.group ? ReclusterIfBehind(workspace) : RelabelIfBehind(workspace);
  const FaceTemplate face =
      query.like.empty() ? FaceTemplate() : MainFaceOf(workspace, {query.like}, monitor);
  const FaceModels* models = query.like.empty() ? nullptr : &workspace.packs().Models();
  std::vector<Stretch> all = workspace.gallery().Read([&](const Gallery& gallery) {
    const Index index = gallery.index();
    std::map<PersonId, std::string> names;
    std::vector<PersonId> asked;
    for (const std::string& name : query.names) {
      const Person person = gallery.Require(name);
      if (names.emplace(person.id, person.name).second) asked.push_back(person.id);
    }
    if (asked.empty()) names = NamesOf(gallery);
    if (index.empty() && gallery.files().empty())
      throw Error(ErrorKind::kEmptyIndex, "nothing has been indexed or seen yet");
    Scope scope(gallery, query.within);
    if (query.group) return Joined(RequireGroup(gallery, *query.group), names, scope);
    if (models != nullptr) {
      const Comparison pack(models->distances());
      const Comparison comparison =
          pack.Under(workspace.config().threshold.value_or(pack.threshold()));
      return Joined(PlacesLike(gallery, models->identity(), face, comparison), names, scope);
    }
    std::vector<TrackPlace> places = index.PlacesOfPerson(asked.empty() ? 0 : asked.front());
    for (std::size_t i = 1; query.any && i < asked.size(); ++i)
      std::ranges::move(index.PlacesOfPerson(asked[i]), std::back_inserter(places));
    std::vector<Stretch> found = Joined(places, names, scope);
    for (std::size_t i = 1; !query.any && i < asked.size(); ++i)
      found = Together(found, Joined(index.PlacesOfPerson(asked[i]), names, scope));
    std::erase_if(found, [](const Stretch& stretch) { return stretch.names.empty(); });
    return found;
  });
  return Trimmed(std::move(all), dates, query.handles_s);
}

FileLanes LanesOf(Workspace& workspace, FileId file) {
  ReclusterIfBehind(workspace);
  return workspace.gallery().Read([&](const Gallery& gallery) {
    FileLanes whole{RequireFile(gallery, file), {}};
    std::map<std::pair<PersonId, GroupId>, std::vector<TrackPlace>> by_owner;
    for (const TrackPlace& place : gallery.index().PlacesInFile(file))
      by_owner[{place.person, place.group}].push_back(place);
    const std::map<PersonId, std::string> names = NamesOf(gallery);
    Scope scope(gallery, "");
    for (const auto& [owner, places] : by_owner) {
      Lane& lane =
          whole.lanes.emplace_back(Lane{owner.first, owner.second, Joined(places, names, scope)});
      for (const Stretch& stretch : lane.stretches) lane.seconds += stretch.end_s - stretch.start_s;
    }
    std::ranges::stable_sort(whole.lanes, std::greater(), [](const Lane& lane) {
      return std::tuple(lane.person != 0, lane.group != 0, lane.seconds);
    });
    return whole;
  });
}

std::vector<IndexedFile> FilesWithin(const Workspace& workspace, const std::string& within) {
  return workspace.gallery().Read([&](const Gallery& gallery) {
    Scope scope(gallery, within);
    std::vector<IndexedFile> files;
    for (IndexedFile& file : gallery.files().List()) {
      if (scope.Admit(file)) files.push_back(std::move(file));
    }
    std::set<const IndexedFile*> days;
    for (const TrackPlace& place : gallery.index().PlacesAtCameras()) {
      const auto day = scope.FileOf(place);
      if (day && days.insert(day.get()).second) files.push_back(*day);
    }
    return files;
  });
}

}  // namespace facetally
