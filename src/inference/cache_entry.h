#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>

namespace facetally {

// Something in the user's cache that is slow to make, such as a compiled network. That is only ever
// a saving: whatever goes wrong with the cache, the thing is made again.
class CacheEntry {
 public:
  // `key` says all that the entry depends on. Nothing if it is absent or damaged.
  static std::optional<CacheEntry> Find(const std::string& key);
  // Other processes see the file whole or not at all. Past a limit of size, those that were used
  // longest ago are deleted.
  static void Store(const std::string& key, const std::function<void(std::ostream&)>& write);

  // They are mapped from the file, for as long as a copy of this object lives.
  std::string_view bytes() const { return bytes_; }
  // Gives their memory back. Those that are read again come from the file.
  void Evict() const;

 private:
  std::shared_ptr<void> mapping_;
  std::string_view bytes_;
};

}  // namespace facetally
