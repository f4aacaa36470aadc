#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gallery/gallery.h"

namespace facetally {

using SightingId = std::int64_t;

// One decided track. People are held by id alone, so a name lives only in the gallery.
struct Sighting {
  struct Candidate {
    PersonId person = 0;  // 0 for none.
    double distance = 0;
  };

  std::string visit;  // Tells tracks apart, and labels what is enrolled from this one.
  std::string source;
  double at_s = 0;    // When it began: seconds since 1970,
  double time_s = 0;  // and of the source.
  double length_s = 0;
  PersonId person = 0;  // 0 for an unknown face.
  std::int64_t votes = 0;
  std::int64_t samples = 0;
  double threshold = 0;
  Candidate nearest;
  Candidate runner_up;
  Feature centre;  // The mean of its faces.
  // The store fills in the rest.
  SightingId id = 0;
  SightingId group = 0;     // Shared by the visits of one unknown person,
  std::int64_t visits = 0;  // who has this many.
  bool corrected = false;   // `person` is the user's word, not the vote's.
};

struct SightingFilter {
  std::optional<PersonId> person{};  // 0 for the unknown.
  std::optional<SightingId> group{};
  std::optional<SightingId> before{};
  bool latest_of_groups = false;
  std::int64_t limit = -1;  // None.
};

// Who was seen, in an SQLite file of its own beside the gallery. The file is created by the first
// Add. Each method is one transaction; one object belongs to one thread at a time.
class Sightings {
 public:
  explicit Sightings(const std::filesystem::path& gallery_file);

  static std::filesystem::path FileBeside(const std::filesystem::path& gallery_file);
  // Whether the path leads to another file than it did.
  bool Superseded() const;

  // Of `faces`, the best first, the crops and qualities are kept. An unknown face joins the group
  // of the most like one. Update does nothing to a sighting that is gone, and keeps a correction.
  void Add(const Sighting& sighting, std::span<const Sample> faces);
  void Update(const Sighting& sighting, std::span<const Sample> faces);

  std::vector<Sighting> List(const SightingFilter& filter) const;  // The newest first.
  std::optional<Sighting> Find(SightingId sighting) const;
  std::vector<Sample> Faces(SightingId sighting) const;

  void Correct(const std::string& visit, PersonId person);
  // Gives all of one person's sightings to another, or with 0 to nobody.
  void Reassign(PersonId from, PersonId into);

  void Remove(SightingId sighting);
  // Keeps the newest `count` of those that began after `since_s`.
  void Prune(double since_s, std::int64_t count);
  // Removes a person's sightings, and the unknown ones that look like `face`, and scrubs the file.
  void Forget(PersonId person, const Feature& face);
  // Removes all mention of people who are not in the gallery, or who were in another one.
  void Reconcile(const Gallery& gallery);

 private:
  void Store(SightingId id, const Sighting& sighting, std::span<const Sample> faces);
  void Regroup(SightingId id);
  void Drop(PersonId person);

  std::filesystem::path path_;
  sqlite::Database database_;
  bool on_disk_ = false;
  std::string gallery_id_;  // As of the last Reconcile.
};

}  // namespace facetally
