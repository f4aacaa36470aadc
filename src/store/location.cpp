#include "store/location.h"

#include <libpq-fe.h>

#include <atomic>
#include <cstdlib>
#include <map>
#include <memory>

#include "util/error.h"
#include "util/fingerprint.h"
#include "util/sha256.h"
#include "util/text.h"
#include "util/user_dirs.h"

namespace facetally {
namespace {

// Empty if libpq cannot read it.
std::map<std::string, std::string> FieldsOf(const std::string& uri) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
      PQconninfoParse(uri.c_str(), nullptr), PQconninfoFree);
  std::map<std::string, std::string> fields;
  for (const auto* option = options.get(); option != nullptr && option->keyword != nullptr;
       ++option)
    fields[option->keyword] = option->val != nullptr ? option->val : "";
  return fields;
}

}  // namespace

std::string DefaultGalleryLocation() { return DataDir() / "gallery.db"; }

std::string NewSharedMemoryLocation() {
  static std::atomic<int> last = 0;
  return '\0' + std::to_string(++last);
}

bool IsSharedMemory(const std::string& location) { return location.starts_with('\0'); }

// Also as SQLAlchemy writes it, and as it is left by whatever tidies paths. Taken for a file, it
// would put a password in a folder's name.
bool IsDatabaseAddress(const std::string& location) {
  return FitsPattern(R"(^\s*postgres(ql)?(\+\w+)?:/)", location);
}

std::vector<std::filesystem::path> FilesOfGallery(const std::string& location) {
  if (location.empty() || IsDatabaseAddress(location)) return {};
  return {location, BesideGallery(location, ".sightings")};
}

std::filesystem::path BesideGallery(const std::string& location, const char* suffix) {
  namespace fs = std::filesystem;
  if (location.empty()) return {};
  if (!IsDatabaseAddress(location)) return fs::weakly_canonical(fs::absolute(location)) += suffix;
  return DataDir() / "shared" / (Sha256(DatabaseAddress(location).identity).substr(0, 16) + suffix);
}

bool IsDatabaseFile(const std::filesystem::path& file) {
  constexpr std::string_view kMark = "SQLite format 3";
  return HeadOf(file, kMark.size()) == kMark;
}

DatabaseAddress::DatabaseAddress(const std::string& location) {
  std::string rest = location.substr(location.find(":/") + 2);
  rest.erase(rest.find_last_not_of(" \t\r\n") + 1);
  uri = "postgresql://" + rest.substr(rest.starts_with('/') ? 1 : 0);
  std::map<std::string, std::string> fields = FieldsOf(uri);
  // An @ or a / in a password makes libpq take the rest of it for one of these.
  if (fields.empty() || FitsPattern("[?=]", fields["user"]) ||
      FitsPattern(R"([^\d,])", fields["port"]) ||
      FitsPattern("@", fields["host"] + fields["dbname"])) {
    throw InvalidArgument(
        "the gallery's address is not like postgresql://USER@HOST:PORT/DATABASE?sslmode=require; "
        "in a password, write @ / ? % and a space as %40 %2F %3F %25 and %20, or give it in "
        "PGPASSWORD");
  }
  shown = fmt::format("postgresql://{}{}{}{}{}/{}", fields["user"],
                      fields["user"].empty() ? "" : "@", Replaced(fields["host"], "/", "%2F"),
                      fields["port"].empty() ? "" : ":", fields["port"], fields["dbname"]);
  identity = shown;
  for (const auto& [field, variable] : {std::pair("service", "PGSERVICE"),
                                        {"host", "PGHOST"},
                                        {"port", "PGPORT"},
                                        {"dbname", "PGDATABASE"}}) {
    const char* given = fields[field].empty() ? std::getenv(variable) : fields[field].c_str();
    identity += fmt::format("\n{}", given != nullptr ? given : "");
  }
}

}  // namespace facetally
