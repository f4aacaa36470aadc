#include "eval/labelled_sets.h"

#include <filesystem>

#include "media/input/media_folder.h"

namespace facetally {

std::vector<std::string> LabelledSet::Files() const {
  std::vector<std::string> files;
  for (const std::string& folder : {enroll, probe, strangers}) {
    for (const Media& media : MediaIn(folder)) files.push_back(media.source);
  }
  return files;
}

std::vector<LabelledSet> LabelledSetsIn(const std::string& folder) {
  namespace fs = std::filesystem;
  std::vector<LabelledSet> sets;
  const auto add = [&](const fs::path& path) {
    LabelledSet set{fs::weakly_canonical(path).filename(), path / "enroll", path / "probe",
                    path / "strangers"};
    if (fs::is_directory(set.enroll) && fs::is_directory(set.probe) &&
        fs::is_directory(set.strangers))
      sets.push_back(std::move(set));
  };
  add(folder);
  if (sets.empty()) std::ranges::for_each(ListSubfolders(folder), add);
  return sets;
}

}  // namespace facetally
