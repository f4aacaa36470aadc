#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "store/records.h"
#include "store/sql.h"

namespace facetally {

// How far a file's track has come. The numbers are stored.
enum class TrackStage : std::uint8_t {
  kNew = 0,
  kNameless = 1,  // It was judged, and waits for a group.
  kSettled = 2,
};

// A track's mean face in eight bits a number, which is close enough to search and group by.
struct StoredCentre {
  SightingId track = 0;
  bool clear = false;  // It has a face that can be read well.
  std::span<const std::int8_t> numbers;
};

struct NamelessTrack {
  SightingId track = 0;
  GroupId group = 0;
  bool pinned = false;  // The user chose its group.
};

// When and where a sighting was, without its evidence.
struct TrackPlace {
  SightingId track = 0;
  FileId file = 0;
  std::string camera;
  double at_s = 0;
  double time_s = 0;
  double length_s = 0;
  double best_s = 0;
  cv::Rect box;
  PersonId person = 0;
  GroupId group = 0;
};

// A sighting with its mean face.
struct TrackFace {
  TrackPlace place;
  Embedding embedding;
  bool confirmed = false;
};

// A track's group or, while it has a name, its former one.
struct Membership {
  SightingId track = 0;
  GroupId group = 0;
  std::int64_t pinned = 0;  // As it is stored.
};

// How much there is of one person.
struct Appearances {
  std::int64_t faces = 0;
  std::int64_t files = 0;
  std::int64_t visits = 0;
};

// Questions that range over all the sightings, of which there may be millions, for as long as the
// transaction that asked for it.
class Index {
 public:
  Index(const sql::Database& database, std::string gallery_id)
      : database_(database), gallery_id_(std::move(gallery_id)) {}

  bool empty() const;
  std::int64_t CountTracks() const;  // Of files.
  std::int64_t CountAtCameras() const;

  // Completes a file's track that was just put among the sightings, and makes it new. `beside` are
  // the earlier tracks that shared a frame with it.
  void Add(SightingId track, const Embedding& centre, bool clear,
           std::span<const SightingId> beside) const;
  void ForEachCentre(const std::function<void(const StoredCentre&)>& visit) const;
  void ForEachPairTogether(const std::function<void(SightingId, SightingId)>& visit) const;
  std::vector<SightingId> EarlierBeside(SightingId track) const;

  // The tracks of files at one of the first two stages.
  std::vector<SightingId> Waiting(TrackStage stage) const;
  // Those that are named `person`, or anyone if that is 0, at a distance over `beyond`.
  std::vector<SightingId> Named(PersonId person, double beyond) const;
  std::vector<NamelessTrack> Nameless() const;  // By rising id, as is the next.
  // The tracks of files whose embeddings another pack made, so that they compare with nothing.
  std::vector<SightingId> OfOtherPacks(const std::string& pack) const;
  // Makes new the tracks of files whose people the gallery does not have. A name that the user gave
  // is set aside, and comes back with its person.
  void MarkOrphansNew() const;
  void MarkJudged() const;  // All that are new.
  void SetGroups(std::span<const std::pair<SightingId, GroupId>> tracks) const;  // 0 for none.
  // Moves all of a group, with the tracks that have left it for a name.
  void MergeGroups(GroupId from, GroupId into) const;
  void PinGroup(GroupId group) const;
  void HideGroup(GroupId group, bool hidden) const;  // Which pins it too.
  // With the tracks that have left it for a name, for Restore to put back.
  std::vector<Membership> Members(GroupId group) const;
  void Restore(std::span<const Membership> members) const;

  // For a file that is read again.
  // The tracks that the user named, rejected or grouped.
  std::vector<TrackPlace> PlacesCorrectedIn(FileId file) const;
  // Removes the file's other tracks. Those that stay keep their pack, whatever the file's becomes.
  void KeepOnlyCorrectedIn(FileId file) const;
  void CopyCorrections(SightingId from, SightingId to) const;
  // Removes the first track, whose label the second takes.
  void Replace(SightingId old, SightingId with) const;
  bool HasLabel(const std::string& label) const;

  // The longest first. With `hidden`, only those that are, or are not.
  std::vector<Group> Groups(std::int64_t offset, std::int64_t limit,
                            std::optional<bool> hidden = std::nullopt) const;
  std::vector<SightingId> LongestOf(GroupId group, std::int64_t limit) const;
  // Whether one of the group's tracks shares a frame with one of theirs.
  bool IsBesidePerson(GroupId group, PersonId person) const;
  bool IsBesideGroup(GroupId group, GroupId other) const;
  std::map<PersonId, Appearances> CountAppearances() const;
  std::vector<TrackFace> FacesOfPerson(PersonId person) const;
  std::vector<TrackFace> FacesOfGroup(GroupId group) const;
  std::vector<TrackPlace> PlacesInFile(FileId file) const;
  std::vector<TrackPlace> PlacesOfPerson(PersonId person) const;  // 0 for everyone with a name.
  std::vector<TrackPlace> PlacesOfGroup(GroupId group) const;
  std::vector<TrackPlace> PlacesOfTrack(SightingId track) const;
  std::vector<TrackPlace> PlacesAtCameras() const;

  // What each person was like when the names were last given; 0 stands for the gallery as a whole.
  std::map<PersonId, std::string> Judged() const;
  void SetJudged(const std::map<PersonId, std::string>& states) const;

 private:
  bool ShareAFrame(GroupId group, const char* column, std::int64_t value) const;
  std::vector<TrackPlace> Places(std::string_view where, std::int64_t value) const;
  std::vector<TrackFace> Faces(std::string_view where, std::int64_t value) const;

  const sql::Database& database_;
  std::string gallery_id_;
};

}  // namespace facetally
