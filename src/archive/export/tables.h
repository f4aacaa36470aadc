#pragma once

#include <span>
#include <string>

#include "facetally/archive.h"
#include "util/json.h"

// The index's answers as JSON and CSV. docs/output.md lists the fields: add to them, never change
// them.
namespace facetally {

// Who is in a stretch, for people to read.
std::string Caption(const Stretch& stretch);

Json GroupObject(const Group& group);
Json FileObject(const IndexedFile& file);
Json StretchObjects(std::span<const Stretch> stretches);

std::string GroupsJson(std::span<const Group> groups);
std::string FilesJson(std::span<const IndexedFile> files);
std::string StretchesJson(std::span<const Stretch> stretches);  // One array.
std::string StretchLines(std::span<const Stretch> stretches);   // A line each.
std::string StretchesCsv(std::span<const Stretch> stretches);
std::string PeriodsJson(std::span<const Period> periods);
std::string PeriodsCsv(std::span<const Period> periods);  // A row for each person in each.

}  // namespace facetally
