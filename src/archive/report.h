#pragma once

#include <vector>

#include "facetally/archive.h"
#include "workspace/workspace.h"

namespace facetally {

// Who was in each file and who was not, or the same for each day. `within` is as in a Query.
std::vector<Period> ReportAttendance(Workspace& workspace, bool by_day, const std::string& within);

}  // namespace facetally
