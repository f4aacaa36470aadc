#include "recognition/shortlist.h"

#include <algorithm>
#include <numeric>

#include "elm/matrix_store.h"
#include "recognition/recogniser.h"

namespace facetally {

Shortlist::Shortlist(const Gallery& gallery, const PersonModels& models, bool exhaustive)
    : people_(models.size()) {
  if (const std::optional<std::string> saved = gallery.Setting(kProposerSetting)) {
    const elm::ElmClassifier& proposer = proposer_.emplace(*saved);
    elm::RequireIntact(proposer.classes() == people_ && proposer.inputs() == models.inputs());
  }
  if (exhaustive || people_ <= kShortlist) return;
  means_.resize(models.inputs(), people_);
  for (int i = 0; i < people_; ++i) {
    const Embedding& mean = models[i].mean.embedding;
    elm::RequireIntact(std::ssize(mean) == models.inputs());
    means_.col(i) = Eigen::Map<const Eigen::VectorXf>(mean.data(), models.inputs());
  }
}

std::vector<int> Shortlist::For(const elm::MatrixF& row, bool ask_proposer) const {
  if (proposer_ && ask_proposer) return elm::BestColumns(proposer_->Scores(row));
  std::vector<int> indices(people_);
  std::iota(indices.begin(), indices.end(), 0);
  if (means_.size() == 0) return indices;
  const Eigen::RowVectorXf cosines = row.row(0) * means_;
  std::ranges::partial_sort(indices, indices.begin() + kShortlist, {},
                            [&](int i) { return -cosines(i); });
  indices.resize(kShortlist);
  return indices;
}

}  // namespace facetally
