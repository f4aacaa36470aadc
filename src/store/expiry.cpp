#include "store/sightings.h"

namespace facetally {
namespace {

// A camera's own machine expires its sightings more often, for as long as it runs.
constexpr double kOverdueS = 120;

void ExpireCamera(const sql::Database& database, const std::string& source, double since_s,
                  std::int64_t count) {
  database.Execute(
      "DELETE FROM sightings WHERE file_id IS NULL AND source = ?1 AND (at_s <= ?2 OR id <="
      " (SELECT id FROM sightings WHERE file_id IS NULL AND source = ?1"
      "  ORDER BY id DESC LIMIT 1 OFFSET ?3))",
      source, since_s, count);
}

}  // namespace

void Sightings::Expire(const Retention& retention, const std::set<std::string>& own,
                       double now_s) const {
  if (!database_.is_postgres()) {
    return database_.Execute(
        "DELETE FROM sightings WHERE id IN (SELECT id FROM (SELECT id, at_s,"
        " row_number() OVER (PARTITION BY source ORDER BY id DESC) AS age"
        " FROM sightings WHERE file_id IS NULL) WHERE at_s <= ? OR age > ?)",
        now_s - retention.seconds, retention.count);
  }
  for (const std::string& source : own) {
    database_.Execute(
        "INSERT INTO cameras VALUES (?1, ?2, ?3, 0) ON CONFLICT (source)"
        " DO UPDATE SET keep_s = ?2, keep_count = ?3, expired_at_s = 0",
        source, retention.seconds, retention.count);
  }
  // By the server's clock, so that one machine's wrong date costs the others nothing.
  sql::Statement due = database_.Query(
      "UPDATE cameras SET expired_at_s = extract(epoch FROM now()) WHERE source IN (SELECT source"
      " FROM cameras WHERE expired_at_s < extract(epoch FROM now()) - ? FOR UPDATE SKIP LOCKED)"
      " RETURNING source, expired_at_s - keep_s, keep_count",
      kOverdueS);
  while (due.Step()) ExpireCamera(database_, due.Text(0), due.Real(1), due.Integer(2));
}

void Sightings::RetainUnclaimed(const Retention& retention) const {
  if (!database_.is_postgres()) return;
  database_.Execute(
      "INSERT INTO cameras SELECT DISTINCT source, ?, ?, 0 FROM sightings WHERE file_id IS NULL"
      " ON CONFLICT DO NOTHING",
      retention.seconds, retention.count);
}

}  // namespace facetally
