#pragma once

#include <vector>

#include "facetally/archive.h"
#include "workspace/workspace.h"

namespace facetally {

// By file, and then by time. It decodes nothing but the query's own photo.
std::vector<Stretch> FindStretches(Workspace& workspace, const Query& query,
                                   const Monitor& monitor);

// Where one person is in a file. It has neither id for the faces that were too poor for a group.
struct Lane {
  PersonId person = 0;
  GroupId group = 0;
  std::vector<Stretch> stretches;
  double seconds = 0;
};

struct FileLanes {
  IndexedFile file;
  std::vector<Lane> lanes;  // Those with a name first, and then the longest seen.
};
FileLanes LanesOf(Workspace& workspace, FileId file);

// Every file and camera's day that a query with that `within` looks at, by path.
std::vector<IndexedFile> FilesWithin(const Workspace& workspace, const std::string& within);

}  // namespace facetally
