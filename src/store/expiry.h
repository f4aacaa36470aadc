#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "store/sql.h"

namespace facetally {

// How long, and how many of, a camera's sightings are kept.
struct Retention {
  double days = 7;  // 0 keeps none.
  std::int64_t count = 5000;
};

// As much of that as the user has stated.
struct StatedRetention {
  std::optional<double> days{};
  std::optional<int> count{};
};

// The retention that a gallery remembers, for as long as the transaction that asked for it. A file
// has one for all its cameras. In a shared gallery each camera has its own, and the time is the
// server's, so that one machine's wrong date costs the others nothing. Nothing expires by a
// retention that is not remembered.
class Expiry {
 public:
  Expiry(const sql::Database& database, double now_s) : database_(database), now_s_(now_s) {}

  // For a camera that is being recorded. What is stated replaces what is remembered.
  Retention Claim(const std::string& source, const StatedRetention& stated) const;
  // Before the camera's sightings are copied from `other`: the longer retention of the two holds.
  void Inherit(const Expiry& other, const std::string& source) const;
  // For a backup, in a file. Nothing in it expires until it is imported, or is recorded into.
  void Suspend() const;

  // At least what is `stated` is kept, which the server may not have been told yet.
  bool IsDue(const StatedRetention& stated) const;
  std::int64_t Apply(const StatedRetention& stated) const;  // Returns how many went.

 private:
  std::string Key(const std::string& source) const;
  std::optional<Retention> Remembered(const std::string& key) const;
  std::optional<Retention> Standing(const std::string& source) const;
  std::optional<Retention> OfFile(const StatedRetention& stated) const;
  void Remember(const std::string& source, const Retention& retention) const;

  const sql::Database& database_;
  double now_s_;
};

}  // namespace facetally
