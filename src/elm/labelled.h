#pragma once

#include <vector>

#include "elm/matrix.h"

namespace facetally::elm {

// Samples and their classes, which count from 0.
struct Labelled {
  MatrixF x;
  std::vector<int> labels;
  int classes = 0;

  // The rows of each class. A class may have none.
  std::vector<std::vector<Index>> RowsByClass() const;
  Labelled Subset(const std::vector<Index>& rows) const;
};

// A part to fit on, and a part to judge the fit by.
struct Fold {
  Labelled fit;
  Labelled held_out;
};

// Up to `count` folds that never split a group, such as a clip. Each class's groups are dealt out
// in turn; a class with one group is always fitted on. Empty if every class has just one.
std::vector<Fold> MakeFolds(const Labelled& data, const std::vector<int>& groups, int count);

// The column of each row's largest value.
std::vector<int> BestColumns(const MatrixF& scores);

}  // namespace facetally::elm
