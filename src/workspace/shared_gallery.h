#pragma once

#include <optional>
#include <type_traits>
#include <utility>

#include "store/gallery.h"
#include "util/pool.h"

namespace facetally {

// A gallery for any number of threads. Each gets a connection of its own for the call, which has
// caught up with whatever other processes did.
class SharedGallery {
 public:
  SharedGallery(const std::string& location, std::stop_token hurry)
      : hurry_(std::move(hurry)),
        location_(LastingLocation(location)),
        first_(IsDatabaseAddress(location) ? Gallery::Reconnect(location_, hurry_)
                                           : Gallery(location_, hurry_)),
        shown_(location.empty() ? "in memory" : first_->location()),
        in_database_(first_->shared()),
        pool_([this] { return Connect(); }, kConnections) {}

  const std::string& location() const { return shown_; }  // As it may be shown.
  bool in_database() const { return in_database_; }

  // `work` begins its own transactions.
  template <typename Work>
  auto Use(const Work& work) const {
    const Pool<Gallery>::Lease gallery = pool_.Borrow();
    gallery->Refresh();
    return work(*gallery);
  }

  // Runs `look` on one consistent state, and returns what that returns.
  template <typename Look>
  auto Read(const Look& look) const {
    return Use([&](const Gallery& gallery) {
      std::optional<std::invoke_result_t<Look, const Gallery&>> result;
      gallery.Read([&] { result.emplace(look(gallery)); });
      return std::move(result).value();  // NOLINT(bugprone-unchecked-optional-access)
    });
  }

  // Runs `change` as one transaction on the sightings.
  void WriteSightings(const std::function<void(Gallery&)>& change) const {
    Use([&](Gallery& gallery) { gallery.WriteSightings([&] { change(gallery); }); });
  }

  // A connection to keep. Call Refresh before anything else.
  Gallery Reconnect() const { return Gallery::Reconnect(location_, hurry_); }

 private:
  static constexpr int kConnections = 8;

  // It means the same gallery at every later connection.
  static std::string LastingLocation(const std::string& location) {
    if (location.empty()) return NewSharedMemoryLocation();
    return IsDatabaseAddress(location) ? location : std::filesystem::absolute(location).string();
  }

  Gallery Connect() {
    std::optional<Gallery> first = std::exchange(first_, std::nullopt);
    return first ? std::move(*first) : Gallery::Reconnect(location_, hurry_);
  }

  const std::stop_token hurry_;
  const std::string location_;

  std::optional<Gallery> first_;  // A file is opened at once, so that a bad one is refused at once.
  const std::string shown_;
  const bool in_database_;
  mutable Pool<Gallery> pool_;
};

}  // namespace facetally
