#pragma once

#include <filesystem>

#include "history/track_report.h"

namespace facetally {

// What lets a machine's cameras outlast an outage of a shared gallery: a gallery file with the
// names and the models, but no crop, and beside it the sightings that wait to be stored. All of the
// machine's processes share it, and any thread may use this object.
class LocalCopy {
 public:
  explicit LocalCopy(const std::string& address);

  bool exists() const;
  Gallery Open() const { return Gallery(file_); }

  // Stores what waits in the shared gallery, and then makes the copy, or brings it up to date.
  // Call it outside a transaction.
  void CatchUp(Gallery& shared) const;

  void Keep(const TrackReport& report) const;
  std::int64_t CountWaiting() const;

 private:
  std::filesystem::path file_;
};

}  // namespace facetally
