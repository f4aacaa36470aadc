#include "recognition/person_models.h"

#include <algorithm>

#include "elm/matrix_store.h"
#include "recognition/embedding_rows.h"

namespace facetally {

FaceTemplate PersonModel::Rebuilt(const Embedding& face) const {
  const elm::MatrixF rebuilt = delm.Reconstruct(EmbeddingRows({&face, 1}));
  return {Normalised({rebuilt.data(), rebuilt.data() + rebuilt.size()}), best_quality};
}

PersonModels::PersonModels(const Gallery& gallery, const PersonModels* earlier) {
  const std::vector<ModelVersion> versions = gallery.ModelVersions();
  std::vector<PersonId> changed;
  for (const ModelVersion& now : versions) {
    if (!models_.emplace_back(earlier != nullptr ? earlier->Unchanged(now) : nullptr))
      changed.push_back(now.person);
  }
  gallery.ForEachModel(changed, [&](StoredModel stored) {
    const auto now =
        std::ranges::lower_bound(versions, stored.mean.person, {}, &ModelVersion::person);
    elm::Delm delm(stored.delm);
    std::erase_if(stored.rejected,
                  [&](const Embedding& face) { return std::ssize(face) != delm.inputs(); });
    models_[now - versions.begin()] = std::make_shared<PersonModel>(
        PersonModel{std::move(stored.mean), now->version, std::move(delm), stored.best_quality,
                    std::move(stored.rejected)});
    ++loaded_;
  });
  std::erase(models_, nullptr);
  if (!models_.empty()) inputs_ = models_.front()->delm.inputs();
  for (const auto& model : models_) elm::RequireIntact(model->delm.inputs() == inputs_);
}

std::shared_ptr<const PersonModel> PersonModels::Unchanged(const ModelVersion& now) const {
  const auto old = std::ranges::lower_bound(models_, now.person, {},
                                            [](const auto& model) { return model->mean.person; });
  const bool same = old != models_.end() && (*old)->mean.person == now.person &&
                    !now.version.empty() && (*old)->version == now.version;
  return same ? *old : nullptr;
}

}  // namespace facetally
