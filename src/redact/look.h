#pragma once

#include <string>

#include "redact/plan.h"
#include "workspace/workspace.h"

namespace facetally {

// Looks for the faces in a clip or a photo, and decides which are covered.
// A plan that nobody will read needs `names` only for people who are kept or hidden.
Plan MakePlan(Workspace& workspace, const std::string& input, const RedactOptions& options,
              bool names, const Monitor& monitor);

}  // namespace facetally
