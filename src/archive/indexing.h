#pragma once

#include <functional>
#include <string>
#include <vector>

#include "archive/index_plan.h"
#include "facetally/archive.h"

namespace facetally {

// Delivers a result for each of a plan's parts. `progress` takes the bytes that are done.
using PartReader =
    std::function<void(IndexPlan& plan, const std::function<void(double)>& progress)>;

// Adds the clips and photos in those files and folders that the index does not know yet. Each file
// is stored whole or not at all, so a stop loses only the one being read. `on_failure` hears of
// each that cannot be read, and the rest are done all the same. They are read here, unless a
// reader does it `elsewhere`.
IndexReport IndexFiles(Workspace& workspace, const std::vector<std::string>& paths,
                       const Monitor& monitor, const IndexPlan::OnFailure& on_failure,
                       const PartReader& elsewhere = nullptr);

// Erases all that the index has of those files and folders, which need not exist any more. Returns
// how many files went; one that has a copy elsewhere stays. Throws if a path has nothing indexed.
// Of the files themselves, it deletes only the copies that uploads left, and only if a path
// is their folder or lies in it.
std::int64_t ForgetFiles(Workspace& workspace, const std::vector<std::string>& paths);
void ForgetFile(Workspace& workspace, FileId file);

std::vector<IndexedFile> ListFiles(const Workspace& workspace);

IndexedFile RequireFile(const Gallery& gallery, FileId file);  // Throws if it is not indexed.
// With a path at which it still is, as it was indexed, and may be read. Throws if there is none.
IndexedFile LocateFile(const Workspace& workspace, FileId file);

}  // namespace facetally
