#pragma once

#include "cli/commands.h"
#include "cli/workspace.h"

namespace facetally::cli {

// `enroll` in a workspace that is open already.
int EnrollInto(Workspace& workspace, const EnrollArgs& args, const TimeSpan& span);

// `enroll --from` into any gallery, with the workspace's settings. It reports only problems, and
// throws if nobody could be enrolled.
void EnrollFolderQuietly(Gallery& gallery, const FaceModels& models, const Workspace& workspace,
                         const std::string& folder);

}  // namespace facetally::cli
