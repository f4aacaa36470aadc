#pragma once

#include <ostream>
#include <string>

#include "engine/workspace.h"

namespace facetally {

struct ExportSummary {
  std::int64_t people = 0;
  std::optional<Warning> warning;  // Of rejected faces that were left out.
};

// Writes a gallery file without the sightings and, unless they are asked for, the rejected faces,
// which are of passers-by. It overwrites nothing but another gallery, and only once it is complete.
ExportSummary ExportGallery(const Workspace& workspace, const std::string& file,
                            bool with_rejections);

// The same as bytes. `name` is for messages.
ExportSummary ExportGallery(const Workspace& workspace, std::ostream& bytes,
                            const std::string& name, bool with_rejections);

}  // namespace facetally
