#pragma once

#include <set>

#include "store/postgres/postgres.h"
#include "store/sqlite/file_connection.h"

namespace facetally {

// A gallery and its sightings in a PostgreSQL database, which many machines use at once. Readers
// wait for nobody. Writers take turns through advisory locks, but cameras write side by side.
class PostgresConnection final : public Connection {
 public:
  PostgresConnection(const std::string& location, const std::stop_token& hurry);

  std::string location() const override { return link_.name(); }
  bool stored() const override { return stored_; }
  bool shared() const override { return true; }
  bool has_rejections() const override { return true; }
  const sql::Database& gallery() const override;
  const sql::Database& sightings() const override;

  void Read(const Work& look) const override;
  void Write(const Work& change) override;
  void WriteSightings(const Work& change) override;
  void WriteAtCameras(const Work& change) override;

  Revision Refresh() override;
  void Reopen() override {}
  void PrepareSightings() override { Create(); }
  void Check() const override;
  void Scrub() override;
  void ScrubSightings() override;
  void CopyTo(const std::filesystem::path& file) const override;
  std::optional<int> TakeNumber() override;

 private:
  enum class Transaction : std::uint8_t { kNone, kSightingsUnlocked, kOther };

  void Create();
  Revision ReadRevision() const;
  bool Claim(int number) const;
  void Transact(Transaction kind, const std::string& begin, const Work& body) const;
  // A transaction that writes, and begins with those statements.
  void Change(Transaction kind, const std::string& locking, const Work& change);
  void NoteTablesToScrub();
  void Rewrite(const std::string& tables) const;

  postgres::Link link_;
  postgres::Database database_{link_};
  bool stored_ = false;
  FileConnection empty_{""};  // Stands in until the tables are made.
  mutable Transaction transaction_ = Transaction::kNone;
  std::set<std::string> to_scrub_;  // The tables of people from which a change took anything.
  std::optional<int> number_;
};

}  // namespace facetally
