#include "store/expiry.h"

#include <algorithm>
#include <cmath>

namespace facetally {
namespace {

constexpr double kDayS = 86400;

// In a shared gallery. A camera's own machine claims it more often, which makes it due at once.
constexpr std::string_view kDueCameras =
    "FROM cameras WHERE expired_at_s < extract(epoch FROM now()) - 120";

constexpr std::string_view kExpiredInFile =
    "SELECT id FROM (SELECT id, at_s, row_number() OVER (PARTITION BY source ORDER BY id DESC)"
    " AS age FROM sightings WHERE file_id IS NULL) WHERE at_s <= ? OR age > ?";

constexpr const char* kSuspended = "suspended";  // In a file, in place of the empty key.

Retention Longer(const Retention& one, const Retention& other) {
  return {std::max(one.days, other.days), std::max(one.count, other.count)};
}

}  // namespace

std::string Expiry::Key(const std::string& source) const {
  return database_.is_postgres() ? source : "";
}

std::optional<Retention> Expiry::Remembered(const std::string& key) const {
  sql::Statement row =
      database_.Query("SELECT keep_s, keep_count FROM cameras WHERE source = ?", key);
  if (!row.Step()) return std::nullopt;
  return Retention{row.Real(0) / kDayS, row.Integer(1)};
}

// Older formats did not remember the retention that their sightings were kept under. It is taken to
// be long enough for all of them.
std::optional<Retention> Expiry::Standing(const std::string& source) const {
  if (const std::optional<Retention> remembered = Remembered(Key(source))) return remembered;
  if (const std::optional<Retention> suspended = Remembered(kSuspended);
      suspended && !database_.is_postgres())
    return suspended;
  std::optional<Retention> needed;
  sql::Statement camera = database_.Query(
      "SELECT source, min(at_s), count(*) FROM sightings WHERE file_id IS NULL GROUP BY 1");
  while (camera.Step()) {
    if (Key(camera.Text(0)) != Key(source)) continue;
    needed = Longer(needed.value_or(Retention()),
                    {std::floor((now_s_ - camera.Real(1)) / kDayS) + 1, camera.Integer(2)});
  }
  return needed;
}

void Expiry::Remember(const std::string& source, const Retention& retention) const {
  database_.Execute(
      "INSERT INTO cameras VALUES (?1, ?2, ?3, 0) ON CONFLICT (source)"
      " DO UPDATE SET keep_s = ?2, keep_count = ?3, expired_at_s = 0"
      " WHERE cameras.keep_s != ?2 OR cameras.keep_count != ?3 OR cameras.expired_at_s != 0",
      Key(source), retention.days * kDayS, retention.count);
}

Retention Expiry::Claim(const std::string& source, const StatedRetention& stated) const {
  const Retention standing = Standing(source).value_or(Retention());
  const Retention retention{stated.days.value_or(standing.days),
                            stated.count ? *stated.count : standing.count};
  Remember(source, retention);
  return retention;
}

void Expiry::Inherit(const Expiry& other, const std::string& source) const {
  const Retention theirs = other.Standing(source).value_or(Retention());
  Remember(source, Longer(Standing(source).value_or(theirs), theirs));
}

void Expiry::Suspend() const { database_.Execute("UPDATE cameras SET source = ?", kSuspended); }

std::optional<Retention> Expiry::OfFile(const StatedRetention& stated) const {
  const std::optional<Retention> remembered = Remembered("");
  if (!remembered) return std::nullopt;
  return Longer(*remembered, {stated.days.value_or(0), stated.count.value_or(0)});
}

bool Expiry::IsDue(const StatedRetention& stated) const {
  if (database_.is_postgres())
    return database_.Integer(fmt::format("SELECT count(*) {}", kDueCameras)) > 0;
  const std::optional<Retention> kept = OfFile(stated);
  return kept && database_.Integer(kExpiredInFile, now_s_ - kept->days * kDayS, kept->count) != 0;
}

std::int64_t Expiry::Apply(const StatedRetention& stated) const {
  std::int64_t dropped = 0;
  const auto drop = [&](std::string_view where, const auto&... values) {
    sql::Statement gone = database_.Query(
        fmt::format("DELETE FROM sightings WHERE {} RETURNING id", where), values...);
    while (gone.Step()) ++dropped;
  };
  if (!database_.is_postgres()) {
    if (const std::optional<Retention> kept = OfFile(stated))
      drop(fmt::format("id IN ({})", kExpiredInFile), now_s_ - kept->days * kDayS, kept->count);
    return dropped;
  }
  sql::Statement due = database_.Query(
      fmt::format("UPDATE cameras SET expired_at_s = extract(epoch FROM now()) WHERE source IN"
                  " (SELECT source {} FOR UPDATE SKIP LOCKED)"
                  " RETURNING source, expired_at_s - greatest(keep_s, ?), greatest(keep_count, ?)",
                  kDueCameras),
      stated.days.value_or(0) * kDayS, std::int64_t{stated.count.value_or(0)});
  while (due.Step()) {
    drop(
        "file_id IS NULL AND source = ?1 AND (at_s <= ?2 OR id <="
        " (SELECT id FROM sightings WHERE file_id IS NULL AND source = ?1"
        "  ORDER BY id DESC LIMIT 1 OFFSET ?3))",
        due.Text(0), due.Real(1), due.Integer(2));
  }
  return dropped;
}

}  // namespace facetally
