#pragma once

#include <map>
#include <set>

#include "util/stopwatch.h"
#include "workspace/workspace.h"

namespace facetally {

// What it takes to undo one correction.
class Undo {
 public:
  // Inside the correction's transaction, before it changes anything: the people whom it may
  // change, the sightings, and the labels of the origins that it may take back.
  void Before(const Gallery& gallery, const std::set<PersonId>& people,
              std::vector<Sighting> sightings, const std::set<std::string>& labels);
  // And at its end. `named` gained samples, and may be new; or it is 0.
  void After(const Gallery& gallery, PersonId named);

  // In one transaction. It keeps whatever else was done since, and throws if one of the people has
  // been removed or merged, whom it must not bring back.
  void operator()(Workspace& workspace) const;

 private:
  struct PersonEdit {
    std::string name;
    bool removed = false;
    // Until After, these hold what there was.
    std::vector<std::pair<Origin, std::vector<Sample>>> lost_origins;
    std::vector<std::pair<Rejection, std::string>> lost_rejections;
    std::set<OriginId> gained_origins;
    std::set<RejectionId> gained_rejections;
  };

  static void Revert(Gallery& gallery, PersonId person, const PersonEdit& edit);

  std::string gallery_id_;
  std::map<PersonId, PersonEdit> people_;
  std::vector<Sighting> sightings_;
};

// The latest corrections, in memory alone. Any thread may use it.
class UndoLog {
 public:
  using Step = std::function<void(Workspace&)>;  // What takes one back.

  std::int64_t Add(Step undo);
  // Once. Throws if there is no such correction any more.
  void Apply(Workspace& workspace, std::int64_t id);

 private:
  struct Entry {
    Step undo;
    Stopwatch age{};
  };

  void Expire();

  std::mutex mutex_;
  std::map<std::int64_t, Entry> entries_;
  // From the clock, so that an id from before a restart undoes nothing else.
  std::int64_t last_id_ = std::time(nullptr) * 1000;
};

}  // namespace facetally
