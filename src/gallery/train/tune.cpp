#include "gallery/train/tune.h"

#include <algorithm>

#include "elm/tuning.h"
#include "gallery/train/proposer.h"

namespace facetally {

std::optional<TuningResult> TuneOnGallery(const Gallery& gallery, Method method,
                                          const TrainingOptions& base) {
  constexpr int kFolds = 3;
  constexpr int kMaxPeople = 300;  // Enough to choose by; the cost grows with their square.
  GalleryClasses classes(gallery);
  elm::Labelled& data = classes.data;
  if (data.classes < 2) return std::nullopt;
  data.classes = std::min(data.classes, kMaxPeople);
  const auto rows = std::ranges::lower_bound(data.labels, data.classes) - data.labels.begin();
  data.x = data.x.topRows(rows).eval();
  data.labels.resize(rows);
  classes.groups.resize(rows);

  const std::vector<elm::Fold> folds = elm::MakeFolds(data, classes.groups, kFolds);
  if (folds.empty()) return std::nullopt;
  TuningResult result{base};
  for (const elm::Fold& fold : folds) result.held_out += fold.held_out.x.rows();
  const elm::OpenSetTuning delm = elm::TuneDelmForRejection(folds, base.delm);
  result.options.delm = delm.options;
  result.tighten_by = std::max(0.0, -delm.impostor_shift);
  if (method == Method::kGelml21) result.options.gelml21 = elm::TuneElm(folds, base.gelml21);
  return result;
}

}  // namespace facetally
