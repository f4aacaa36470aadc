#pragma once

#include "store/postgres/link.h"
#include "store/sql.h"

namespace facetally::postgres {

// Runs the store's statements over a link. Text goes to and from `text` and `bytea` columns alike.
class Database : public sql::Database {
 public:
  explicit Database(Link& link) : link_(link) {}

  bool is_postgres() const override { return true; }
  const std::string& name() const { return link_.name(); }
  void Script(const std::string& sql) const { link_.Script(sql); }
  // One transaction, which `begin` starts and an exception undoes.
  void Transact(const std::string& begin, const std::function<void()>& body) const;

 private:
  std::unique_ptr<sql::Cursor> Prepare(std::string_view sql) const override;

  Link& link_;
};

// The advisory locks, whose first key is facetally's own. The numbers are shared with every
// release.
inline constexpr int kLockSpace = 0x4654414C;  // "FTAL"
enum class Lock : std::uint8_t { kGallery = 0, kSightings = 1 };

// Statements that wait for a lock, and hold it until the transaction ends.
inline std::string Taking(Lock lock) {
  return fmt::format("SELECT pg_advisory_xact_lock({}, {})", kLockSpace, static_cast<int>(lock));
}
inline std::string Sharing(Lock lock) {
  return fmt::format("SELECT pg_advisory_xact_lock_shared({}, {})", kLockSpace,
                     static_cast<int>(lock));
}

}  // namespace facetally::postgres
