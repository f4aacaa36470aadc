#pragma once

#include <istream>
#include <string>

#include "workspace/workspace.h"

namespace facetally {

struct ImportSummary {
  std::int64_t people = 0;   // Who gained samples,
  std::int64_t samples = 0;  // and how many in all.
  std::int64_t sightings = 0;
};

// Adds everyone in an exported file, in one transaction. An empty gallery becomes a copy, with the
// same models and, where it never gave them out itself, the same ids. Otherwise people of one name
// are one person, what they have already is not added again, and the packs must be the same.
// The sightings and the index that lie beside the file come too, if that is asked for or the
// gallery is in a database.
ImportSummary ImportGallery(Workspace& workspace, const std::string& file,
                            bool with_sightings = false);
// The same from the file's bytes. `name` is for messages.
ImportSummary ImportGallery(Workspace& workspace, std::istream& bytes, const std::string& name);

}  // namespace facetally
