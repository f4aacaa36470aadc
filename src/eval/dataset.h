#pragma once

#include <string>
#include <vector>

#include "elm/matrix.h"

namespace facetally {

// What gets one answer: a single image or CSV row, or an image set.
struct Item {
  int label = 0;
  elm::MatrixF rows;
  elm::MatrixF mirrored{};  // The same images flipped, if that was asked for.
};

struct Dataset {
  std::vector<std::string> classes;
  std::vector<Item> items;
};

}  // namespace facetally
