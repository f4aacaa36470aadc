#pragma once

#include <atomic>
#include <optional>

#include "workspace/local_copy.h"
#include "workspace/shared_gallery.h"

namespace facetally {

// Lets this process go on while its database is away. For a gallery file it does nothing. Any
// thread may use it.
class Fallback {
 public:
  Fallback(const SharedGallery& gallery, const std::string& address, LocalCopy::Deliver deliver,
           WarningHandler warn);

  const std::optional<LocalCopy>& local_copy() const { return local_copy_; }
  // Brings that up to date, if there is one. A failure is only a warning.
  void Follow(Gallery& gallery) const;

  // After the first connection has failed: whether the local copy can stand in. It warns if so.
  bool StartAfter(const Error& failure);
  // The local copy, while a database that was away at the start is away.
  std::optional<Gallery> StandIn() const;
  // As SharedGallery::Read, from that if need be.
  template <typename Look>
  auto Read(const Look& look) const {
    const std::optional<Gallery> copy = StandIn();
    return copy ? look(*copy) : gallery_.Read(look);
  }

  // Whether the database was found to be away, so that people are being named from memory.
  std::atomic<bool>& away() { return away_; }
  bool away() const { return away_; }

 private:
  const SharedGallery& gallery_;
  const WarningHandler warn_;
  std::optional<LocalCopy> local_copy_;
  bool started_away_ = false;
  std::atomic<bool> away_ = false;
};

}  // namespace facetally
