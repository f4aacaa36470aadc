#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "store/sql.h"

namespace facetally {

// All that differs between a gallery in files and one in PostgreSQL, but for some words of SQL:
// creating, checking and locking it, and following one that is replaced. Gallery describes the
// methods. One thread at a time.
class Connection {
 public:
  // Differs after any change to the gallery. Only those of one connection can be compared.
  struct Revision {
    std::int64_t own_changes = 0;
    std::int64_t other_changes = 0;
    bool operator==(const Revision&) const = default;
  };
  using Work = std::function<void()>;

  virtual ~Connection() = default;

  virtual std::string location() const = 0;
  virtual bool stored() const = 0;
  virtual bool shared() const = 0;
  virtual bool has_rejections() const = 0;  // An older file lacks their table.
  virtual const sql::Database& gallery() const = 0;
  virtual const sql::Database& sightings() const = 0;

  virtual void Read(const Work& look) const = 0;
  virtual void Write(const Work& change) = 0;
  virtual void WriteSightings(const Work& change) = 0;
  virtual void WriteAtCameras(const Work& change) = 0;

  virtual Revision Refresh() = 0;
  virtual void Reopen() = 0;
  virtual void PrepareSightings() = 0;
  virtual void Check() const = 0;
  virtual void Scrub() = 0;
  virtual void ScrubSightings() = 0;
  virtual void CopyTo(const std::filesystem::path& file) const = 0;
  virtual std::optional<int> TakeNumber() = 0;
};

}  // namespace facetally
