#include "elm/labelled.h"

#include <map>
#include <set>

namespace facetally::elm {

std::vector<std::vector<Index>> Labelled::RowsByClass() const {
  std::vector<std::vector<Index>> rows(classes);
  for (Index row = 0; row < std::ssize(labels); ++row) rows[labels[row]].push_back(row);
  return rows;
}

Labelled Labelled::Subset(const std::vector<Index>& rows) const {
  Labelled subset{RowsOf(x, rows), {}, classes};
  for (const Index row : rows) subset.labels.push_back(labels[row]);
  return subset;
}

std::vector<Fold> MakeFolds(const Labelled& data, const std::vector<int>& groups, int count) {
  constexpr int kNever = -1;
  std::map<int, int> fold_of_group;
  for (const std::vector<Index>& rows : data.RowsByClass()) {
    int turn = 0;
    std::set<int> own;
    for (const Index row : rows) own.insert(groups[row]);
    for (const int group : own)
      fold_of_group.try_emplace(group, own.size() > 1 ? turn++ % count : kNever);
  }

  std::vector<Fold> folds;
  for (int fold = 0; fold < count; ++fold) {
    std::vector<Index> fit;
    std::vector<Index> held_out;
    for (Index row = 0; row < std::ssize(groups); ++row) {
      (fold_of_group[groups[row]] == fold ? held_out : fit).push_back(row);
    }
    if (!held_out.empty() && !fit.empty())
      folds.push_back({data.Subset(fit), data.Subset(held_out)});
  }
  return folds;
}

std::vector<int> BestColumns(const MatrixF& scores) {
  std::vector<int> best(scores.rows());
  for (Index row = 0; row < scores.rows(); ++row) scores.row(row).maxCoeff(&best[row]);
  return best;
}

}  // namespace facetally::elm
