#pragma once

#include <string>
#include <vector>

#include "media/input/media.h"

namespace facetally {

// People to enroll, other photos and clips of them, and strangers.
struct LabelledSet {
  std::string name;    // Of the folder that holds the three, if one does.
  std::string enroll;  // These two are laid out as DIR/<person>/.
  std::string probe;
  std::string strangers;

  std::vector<std::string> Files() const;
};

// The set in a folder that has `enroll`, `probe` and `strangers`, or else those in its folders.
std::vector<LabelledSet> LabelledSetsIn(const std::string& folder);

}  // namespace facetally
