#include "identify/recogniser.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <vector>

#include "elm/delm.h"
#include "elm/elm_classifier.h"
#include "elm/matrix_store.h"
#include "identify/feature_rows.h"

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
    PersonId person;
    std::string name;
    elm::Delm delm;
    float best_quality;  // Of their samples.
  };
  elm::Index inputs = 0;
  std::vector<Entry> entries;
  std::optional<elm::ElmClassifier> proposer;
  elm::MatrixF means;  // A column a person; empty for no shortlist.

  std::multimap<PersonId, Feature> rejected;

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
                       bool exhaustive) try
    : models_(std::make_shared<Models>()),
      metric_(std::move(metric)),
      vote_margin_(rule.vote_margin) {
  std::map<PersonId, float> qualities = gallery.BestQualities();
  gallery.ForEachModel([&](PersonId person, std::string name, std::string_view delm) {
    models_->entries.push_back({person, std::move(name), elm::Delm(delm), qualities[person]});
    models_->inputs = models_->entries.front().delm.inputs();
    elm::RequireIntact(models_->entries.back().delm.inputs() == models_->inputs);
  });
  if (const std::optional<std::string> saved = gallery.Setting(kProposerSetting))
    models_->proposer.emplace(*saved);
  if (models_->proposer)
    elm::RequireIntact(models_->proposer->classes() == people() &&
                       models_->proposer->inputs() == models_->inputs);
  if (!exhaustive && people() > kShortlist) {
    std::vector<Feature> means;
    for (MeanFace& mean : gallery.MeanFaces()) means.push_back(std::move(mean.feature));
    models_->means = FeatureRows(means).transpose();
    elm::RequireIntact(models_->means.rows() == models_->inputs);
  }
  for (Rejection& rejection : gallery.Rejections()) {
    if (std::ssize(rejection.feature) == models_->inputs)
      models_->rejected.emplace(rejection.person, std::move(rejection.feature));
  }
  threshold_ = rule.For(people());
} catch (const elm::DamagedModel& damage) {
  throw AsError(damage);
}

std::map<PersonId, std::string> Recogniser::Names() const {
  std::map<PersonId, std::string> names;
  for (const Models::Entry& entry : models_->entries) names[entry.person] = entry.name;
  return names;
}

std::int64_t Recogniser::people() const { return std::ssize(models_->entries); }

bool Recogniser::Fits(const Feature& feature) const {
  return std::ssize(feature) == models_->inputs;
}

std::optional<Match> Recogniser::Nearest(const Feature& feature, float quality) const {
  return Best(feature, quality, 0);
}

std::optional<Match> Recogniser::RunnerUp(const Feature& feature, PersonId nearest) const {
  return Best(feature, 1, nearest);
}

bool Recogniser::Rejects(const Match& match, const Feature& feature) const {
  const double within = std::max(kRejectedShareOfThreshold * threshold_,
                                 std::min<double>(match.distance, vote_threshold()));
  const auto [first, last] = models_->rejected.equal_range(match.person);
  return std::any_of(first, last, [&](const auto& face) {
    return CosineDistance(feature, face.second) <= within;
  });
}

std::optional<Match> Recogniser::Best(const Feature& feature, float quality,
                                      PersonId except) const {
  std::optional<Match> nearest;
  if (people() == 0) return nearest;
  const elm::MatrixF row = FeatureRows({&feature, 1});
  if (models_->inputs != row.cols()) throw AsError({});
  const auto distance_to = [&](const Models::Entry& entry) {
    const elm::MatrixF rebuilt = entry.delm.Reconstruct(row);
    return std::max(
        0.0F,
        metric_.Distance(feature, Normalised({rebuilt.data(), rebuilt.data() + rebuilt.size()})));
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
    const Models::Entry& entry = models_->entries[index];
    const float distance =
        std::min(static_cast<float>(kMaxDistance),
                 (distances.empty() ? distance_to(entry) : distances[index]) * shared_camera *
                     FactorForPoorFaces(quality, entry.best_quality));
    if (entry.person == except || (nearest && distance >= nearest->distance)) continue;
    if (Match match{entry.person, entry.name, distance}; !Rejects(match, feature))
      nearest = std::move(match);
  }
  return nearest;
}

}  // namespace facetally
