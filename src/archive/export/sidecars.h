#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "facetally/archive.h"
#include "workspace/workspace.h"

namespace facetally {

// The XMP sidecars of the files that a query found. Each describes its whole file, whoever was
// asked for.
class Sidecars {
 public:
  Sidecars(Workspace& workspace, std::span<const Stretch> found);

  // A new one.
  std::string TextOf(const IndexedFile& file) const;

  // Adds to the sidecar of that name, or creates it. False, with a warning, if it cannot.
  bool WriteTo(const IndexedFile& file, const std::filesystem::path& sidecar) const;

  // The same for whichever sidecars other programs would read for a file at `place`: IMG.xmp,
  // IMG.jpg.xmp or both. Returns those written.
  std::vector<std::string> WriteBeside(const IndexedFile& file, const std::filesystem::path& place);

  // Rewrites the sidecars, beside any file `within`, to which we gave a name that the file has no
  // more. Returns them. For a server's client, that is only `in_archive`.
  static std::vector<std::string> WithdrawNames(Workspace& workspace, const std::string& within,
                                                bool in_archive = false);

 private:
  std::optional<std::string> Merged(const IndexedFile& file, const std::string& earlier,
                                    bool copy = false) const;
  bool Write(const IndexedFile& file, const std::filesystem::path& sidecar,
             const std::filesystem::path& earlier) const;
  // Whether another photo or clip has that name but for its extension.
  bool HasNamesake(const std::filesystem::path& file);

  const Workspace& workspace_;
  std::map<FileId, std::vector<Stretch>> named_;
  std::map<std::filesystem::path, std::map<std::string, int>> stems_;  // Counted, by folder.
};

}  // namespace facetally
