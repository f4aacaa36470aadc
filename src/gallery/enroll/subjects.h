#pragma once

#include <span>
#include <vector>

#include "pipeline/files/batch.h"
#include "recognition/subject.h"

namespace facetally {

// The most prominent person of each photo or clip. Throws if one cannot be read.
std::vector<Subject> ReadSubjects(std::span<const Media> files, const MediaReader& reader,
                                  const Progress& progress);

}  // namespace facetally
