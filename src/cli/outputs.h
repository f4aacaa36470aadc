#pragma once

#include <string>
#include <vector>

namespace facetally::cli {

// `--output` for each source: {source} becomes its file name without the extension, made distinct.
std::vector<std::string> RecordingPaths(const std::string& pattern,
                                        const std::vector<std::string>& sources);

// Throws unless every output can be written, and none is an input or another output, under any
// name. Touches nothing. Empty paths and "-" are passed over.
void CheckOutputs(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs);

}  // namespace facetally::cli
