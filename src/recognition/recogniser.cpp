#include "recognition/recogniser.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <vector>

#include "elm/delm.h"
#include "elm/elm_classifier.h"
#include "elm/matrix_store.h"
#include "recognition/embedding_rows.h"

namespace facetally {

namespace {

constexpr int kShortlist = 32;

Error AsError(const elm::DamagedModel& damage) {
  return {ErrorKind::kNeedsTraining, damage.what()};
}

}  // namespace

double ThresholdRule::For(std::int64_t people) const {
  const double growth = std::max(1.0, static_cast<double>(people) / base_people);
  return fixed.value_or(base - per_tenfold * std::log10(growth));
}

struct Recogniser::Models {
  struct Entry {
    MeanFace mean;
    std::string version;
    elm::Delm delm;
    float best_quality;  // Of their samples.
    std::vector<Embedding> rejected;
  };
  elm::Index inputs = 0;
  std::vector<std::shared_ptr<const Entry>> entries;  // By id.
  std::int64_t loaded = 0;
  std::optional<elm::ElmClassifier> proposer;
  elm::MatrixF means;  // A column a person; empty for no shortlist.

  std::shared_ptr<const Entry> Unchanged(const ModelVersion& now) const {
    const auto old = std::ranges::lower_bound(entries, now.person, {},
                                              [](const auto& entry) { return entry->mean.person; });
    const bool same = old != entries.end() && (*old)->mean.person == now.person &&
                      !now.version.empty() && (*old)->version == now.version;
    return same ? *old : nullptr;
  }

  void Load(const Gallery& gallery, const Models* earlier) {
    const std::vector<ModelVersion> versions = gallery.ModelVersions();
    std::vector<PersonId> changed;
    for (const ModelVersion& now : versions) {
      if (!entries.emplace_back(earlier != nullptr ? earlier->Unchanged(now) : nullptr))
        changed.push_back(now.person);
    }
    gallery.ForEachModel(changed, [&](StoredModel stored) {
      const auto now =
          std::ranges::lower_bound(versions, stored.mean.person, {}, &ModelVersion::person);
      elm::Delm delm(stored.delm);
      std::erase_if(stored.rejected,
                    [&](const Embedding& face) { return std::ssize(face) != delm.inputs(); });
      entries[now - versions.begin()] =
          std::make_shared<Entry>(Entry{std::move(stored.mean), now->version, std::move(delm),
                                        stored.best_quality, std::move(stored.rejected)});
      ++loaded;
    });
    std::erase(entries, nullptr);
    if (!entries.empty()) inputs = entries.front()->delm.inputs();
    for (const auto& entry : entries) elm::RequireIntact(entry->delm.inputs() == inputs);
  }

  void GatherMeans() {
    means.resize(inputs, std::ssize(entries));
    for (elm::Index i = 0; i < means.cols(); ++i) {
      const Embedding& mean = entries[i]->mean.embedding;
      elm::RequireIntact(std::ssize(mean) == inputs);
      means.col(i) = Eigen::Map<const Eigen::VectorXf>(mean.data(), inputs);
    }
  }

  // The indices of the entries that are worth asking.
  std::vector<int> Candidates(const elm::MatrixF& row, bool ask_proposer) const {
    if (proposer && ask_proposer) return elm::BestColumns(proposer->Scores(row));
    std::vector<int> indices(entries.size());
    std::iota(indices.begin(), indices.end(), 0);
    if (means.size() == 0) return indices;
    const Eigen::RowVectorXf cosines = row.row(0) * means;
    std::ranges::partial_sort(indices, indices.begin() + kShortlist, {},
                              [&](int i) { return -cosines(i); });
    indices.resize(kShortlist);
    return indices;
  }
};

Recogniser::Recogniser(const Gallery& gallery, const ThresholdRule& rule, FaceMetric metric,
                       bool exhaustive, const Recogniser* earlier) try
    : models_(std::make_shared<Models>()),
      metric_(std::move(metric)),
      vote_margin_(rule.vote_margin) {
  models_->Load(gallery, earlier != nullptr ? earlier->models_.get() : nullptr);
  if (const std::optional<std::string> saved = gallery.Setting(kProposerSetting))
    models_->proposer.emplace(*saved);
  if (models_->proposer)
    elm::RequireIntact(models_->proposer->classes() == people() &&
                       models_->proposer->inputs() == models_->inputs);
  if (!exhaustive && people() > kShortlist) models_->GatherMeans();
  threshold_ = rule.For(people());
} catch (const elm::DamagedModel& damage) {
  throw AsError(damage);
}

std::map<PersonId, std::string> Recogniser::Names() const {
  std::map<PersonId, std::string> names;
  for (const auto& entry : models_->entries) names[entry->mean.person] = entry->mean.name;
  return names;
}

std::int64_t Recogniser::people() const { return std::ssize(models_->entries); }

std::int64_t Recogniser::loaded() const { return models_->loaded; }

bool Recogniser::Fits(const Embedding& embedding) const {
  return std::ssize(embedding) == models_->inputs;
}

std::optional<Match> Recogniser::Nearest(const Embedding& embedding, float quality) const {
  return Best(embedding, quality, 0);
}

std::optional<Match> Recogniser::RunnerUp(const Embedding& embedding, PersonId nearest) const {
  return Best(embedding, 1, nearest);
}

bool Recogniser::Rejects(std::span<const Embedding> rejected, float distance,
                         const Embedding& embedding) const {
  const double within = std::max(kRejectedShareOfThreshold * threshold_,
                                 std::min<double>(distance, vote_threshold()));
  return std::ranges::any_of(
      rejected, [&](const Embedding& face) { return CosineDistance(embedding, face) <= within; });
}

std::optional<Match> Recogniser::Best(const Embedding& embedding, float quality,
                                      PersonId except) const {
  std::optional<Match> nearest;
  if (people() == 0) return nearest;
  const elm::MatrixF row = EmbeddingRows({&embedding, 1});
  if (models_->inputs != row.cols()) throw AsError({});
  const auto distance_to = [&](const std::shared_ptr<const Models::Entry>& entry) {
    const elm::MatrixF rebuilt = entry->delm.Reconstruct(row);
    return std::max(
        0.0F,
        metric_.Distance(embedding, Normalised({rebuilt.data(), rebuilt.data() + rebuilt.size()})));
  };
  // In a big gallery the people who are asked are the nearest ones, so they are no fair sample.
  std::vector<float> distances;
  if (!metric_.has_mean_face()) quality = 1;
  if (metric_.has_mean_face() && people() <= kShortlist)
    std::ranges::transform(models_->entries, std::back_inserter(distances), distance_to);
  std::vector<float> others = distances;
  if (!others.empty()) others.erase(std::ranges::min_element(others));
  for (float& distance : others) distance /= metric_.unrelated();
  const float shared_camera = FactorForSharedCamera(std::move(others));

  for (const int index : models_->Candidates(row, except == 0)) {
    const std::shared_ptr<const Models::Entry>& entry = models_->entries[index];
    const float distance =
        std::min(static_cast<float>(kMaxDistance),
                 (distances.empty() ? distance_to(entry) : distances[index]) * shared_camera *
                     FactorForPoorFaces(quality, entry->best_quality));
    if (entry->mean.person == except || (nearest && distance >= nearest->distance)) continue;
    if (!Rejects(entry->rejected, distance, embedding))
      nearest = Match{entry->mean.person, entry->mean.name, distance};
  }
  return nearest;
}

}  // namespace facetally
