#pragma once

#include <string>
#include <vector>

#include "workspace/workspace.h"

namespace facetally {

// The recording of each source: {source} in the pattern becomes its file name without the
// extension, made distinct.
std::vector<std::string> RecordingPaths(const std::string& pattern,
                                        const std::vector<std::string>& sources);
// That of the last source, which started after the others and must not be refused. Unless it is the
// only one, its name is added to a pattern that lacks it, and standard output is taken already.
std::string LateRecordingPath(const std::string& pattern, const std::vector<std::string>& sources);

// Throws unless every output can be written, and none is an input, another output, the config file
// or a part of the gallery, under any name. Touches nothing. Empty paths and "-" are passed over.
void CheckOutputs(const Config& config, const std::vector<std::string>& outputs,
                  std::vector<std::string> inputs);
// The same, and none may be a file that is in the index, or any gallery, such as a backup.
void CheckOutputs(const Workspace& workspace, const std::vector<std::string>& outputs,
                  std::vector<std::string> inputs);

bool IsPartOfGallery(const Config& config, const std::string& file);

}  // namespace facetally
