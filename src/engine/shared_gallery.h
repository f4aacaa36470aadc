#pragma once

#include <mutex>
#include <optional>
#include <type_traits>
#include <utility>

#include "core/pool.h"
#include "store/gallery.h"

namespace facetally {

// A gallery for any number of threads. Each gets a connection of its own for the call, which has
// caught up with whatever other processes did.
class SharedGallery {
 public:
  explicit SharedGallery(const std::string& location)
      : first_(std::in_place, location),
        location_(first_->location()),
        pool_([this] { return Connect(); }, kConnections) {}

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

  // A connection to keep.
  Gallery Reconnect() const { return Gallery::Reconnect(location_); }

 private:
  static constexpr int kConnections = 8;

  Gallery Connect() {
    std::optional<Gallery> first = std::exchange(first_, std::nullopt);
    return first ? std::move(*first) : Reconnect();
  }

  std::optional<Gallery> first_;  // Opened at once, so that a bad gallery is refused at once.
  const std::string location_;
  mutable Pool<Gallery> pool_;
};

}  // namespace facetally
