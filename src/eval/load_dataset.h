#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "eval/dataset.h"
#include "eval/eval_options.h"
#include "pipeline/files/batch.h"

namespace facetally {

struct FolderDataset {
  Dataset data;
  std::vector<std::string> left_out;  // Files in which no face was found.
};

// DIR/<class>/<image>, DIR/<class>/<set>/<image> and DIR/<class>/<clip>. Photos count as cropped
// already, unless the features are the embedding or `options.detect` is set. `reader` is called
// only if faces have to be found.
FolderDataset LoadFolder(const std::string& folder, const EvalOptions& options,
                         const std::function<MediaReader()>& reader, const Progress& progress);

// The training and the test file, with the same classes. `dims` keeps only the first numbers.
std::pair<Dataset, Dataset> LoadCsvPair(const std::string& train, const std::string& test,
                                        std::optional<int> dims);

}  // namespace facetally
