#pragma once

#include "cli/commands.h"
#include "cli/workspace.h"

namespace facetally::cli {

// `enroll` in a workspace that is open already.
int EnrollInto(Workspace& workspace, const EnrollArgs& args, const TimeSpan& span);

}  // namespace facetally::cli
