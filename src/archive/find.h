#pragma once

#include <vector>

#include "facetally/archive.h"
#include "workspace/workspace.h"

namespace facetally {

// By file, and then by time. It decodes nothing but the query's own photo.
std::vector<Stretch> FindStretches(Workspace& workspace, const Query& query,
                                   const Monitor& monitor);

// Every file and camera's day that a query with that `within` looks at, by path.
std::vector<IndexedFile> FilesWithin(const Workspace& workspace, const std::string& within);

}  // namespace facetally
