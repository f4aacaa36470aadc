#include "recognition/face_distances.h"

#include <algorithm>

#include "recognition/embedding_rows.h"
#include "recognition/shortlist.h"

namespace facetally {

FaceDistances::FaceDistances(const PersonModels& models, const FaceMetric& metric,
                             const Embedding& face, float quality)
    : models_(models),
      metric_(metric),
      face_(face),
      row_(EmbeddingRows({&face, 1})),
      quality_(metric.has_mean_face() ? quality : 1) {
  // In a big gallery the people who are asked are the nearest ones, so they are no fair sample.
  if (metric.has_mean_face() && models.size() <= kShortlist) {
    for (int i = 0; i < models.size(); ++i) to_everyone_.push_back(Uncorrected(i));
  }
  std::vector<float> others = to_everyone_;
  if (!others.empty()) others.erase(std::ranges::min_element(others));
  for (float& distance : others) distance /= metric.unrelated();
  shared_camera_ = FactorForSharedCamera(std::move(others));
}

float FaceDistances::To(int person) const {
  const float distance = to_everyone_.empty() ? Uncorrected(person) : to_everyone_[person];
  return std::min(
      static_cast<float>(kMaxDistance),
      distance * shared_camera_ * FactorForPoorFaces(quality_, models_[person].best_quality));
}

float FaceDistances::Uncorrected(int person) const {
  const elm::MatrixF rebuilt = models_[person].delm.Reconstruct(row_);
  return std::max(
      0.0F, metric_.Distance(face_, Normalised({rebuilt.data(), rebuilt.data() + rebuilt.size()})));
}

}  // namespace facetally
