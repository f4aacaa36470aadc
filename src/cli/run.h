#pragma once

#include "cli/commands.h"
#include "cli/workspace.h"

namespace facetally::cli {

// `run` in a workspace that is open already. With `narrate` it prints who appears and when.
int RunSources(Workspace& workspace, const RunArgs& args, bool narrate);

}  // namespace facetally::cli
