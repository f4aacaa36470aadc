#pragma once

#include <filesystem>

#include "store/gallery.h"

namespace facetally {

// What lets a machine's cameras outlast an outage of a shared gallery: a gallery file with the
// names and the models, but no crop, and beside it the sightings that wait to be stored. All of the
// machine's processes share it, and any thread may use this object.
class LocalCopy {
 public:
  // Moves the sightings that wait in the copy to the shared gallery.
  using Deliver = void (*)(Gallery& copy, Gallery& shared);

  LocalCopy(const std::string& address, Deliver deliver);

  bool exists() const;
  Gallery Open() const { return Gallery(file_); }
  Gallery Connect() const { return Gallery::Reconnect(file_, {}); }  // To write it.

  // Stores what waits in the shared gallery, and then makes the copy, or brings it up to date.
  // Call it outside a transaction.
  void CatchUp(Gallery& shared) const;

 private:
  Deliver deliver_;
  std::filesystem::path file_;
};

}  // namespace facetally
