#pragma once

#include <ostream>
#include <string>

#include "workspace/workspace.h"

namespace facetally {

struct ExportSummary {
  std::int64_t people = 0;
  std::optional<Warning> warning;  // Of rejected faces that were left out.
  std::int64_t sightings = 0;
  bool sightings_left_out = false;  // Of a database.
};

// What an export holds besides the people. Both are of passers-by.
struct ExportExtras {
  bool rejections = false;
  bool sightings = false;  // And the index, in the file beside it where a gallery keeps them.
};

// Writes a gallery file. It overwrites nothing but another gallery, and only once it is complete.
ExportSummary ExportGallery(const Workspace& workspace, const std::string& file,
                            const ExportExtras& extras);

// The same as bytes, without the sightings. `name` is for messages.
ExportSummary ExportGallery(const Workspace& workspace, std::ostream& bytes,
                            const std::string& name, bool with_rejections);

}  // namespace facetally
