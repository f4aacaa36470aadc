#include "train/audit.h"

#include <algorithm>
#include <map>

#include "elm/linear_algebra.h"
#include "identify/feature_rows.h"

namespace facetally {
namespace {

using FeaturesByOrigin = std::map<OriginId, std::vector<Feature>>;

FeaturesByOrigin FeaturesOf(const Gallery& gallery, PersonId person) {
  FeaturesByOrigin features;
  for (Sample& sample : gallery.Samples(person)) {
    if (!sample.feature.empty()) features[sample.origin].push_back(std::move(sample.feature));
  }
  return features;
}

// The person as their other origins show them, each counting the same, so that one wrong clip does
// not outweigh a few right photos. With one origin, the person as that shows them.
Feature RestOf(const FeaturesByOrigin& person, OriginId origin) {
  std::vector<Feature> means;
  for (const auto& [id, features] : person) {
    if (id != origin || person.size() == 1) means.push_back(MeanFeature(features));
  }
  return MeanFeature(means);
}

}  // namespace

std::vector<Suspect> FindSuspects(const Gallery& gallery, double threshold, double same_person) {
  const std::vector<MeanFace> centres = gallery.MeanFaces();
  std::vector<Suspect> suspects;
  for (const MeanFace& person : centres) {
    FeaturesByOrigin own = FeaturesOf(gallery, person.person);
    for (const Origin& origin : gallery.Origins(person.person)) {
      if (!own.contains(origin.id)) continue;
      const Feature rest = RestOf(own, origin.id);
      Suspect suspect{person.name, origin, 0, std::nullopt};
      for (const Feature& feature : own[origin.id]) {
        const double distance = CosineDistance(feature, rest);
        if (distance <= threshold) continue;
        const MeanFace* other = NearestMean(centres, feature, threshold, person.person);
        if (other != nullptr) suspect.resembles = other->name;
        if (other != nullptr || distance > same_person) ++suspect.samples;
      }
      if (suspect.samples > 0) suspects.push_back(std::move(suspect));
    }
  }
  return suspects;
}

std::vector<Double> FindDoubles(const Gallery& gallery, double threshold) {
  constexpr elm::Index kBlock = 512;
  const std::vector<MeanFace> centres = gallery.MeanFaces();
  std::vector<Feature> features;
  features.reserve(centres.size());
  for (const MeanFace& centre : centres) features.push_back(centre.feature);
  std::vector<Double> doubles;
  if (features.empty()) return doubles;

  const elm::MatrixF rows = FeatureRows(features);
  for (elm::Index first = 0; first < rows.rows(); first += kBlock) {
    const elm::Index count = std::min(kBlock, rows.rows() - first);
    const elm::MatrixF cosines = elm::Product(elm::MatrixF(rows.topRows(first + count)),
                                              rows.middleRows(first, count).transpose());
    for (elm::Index j = 0; j < count; ++j) {
      for (elm::Index i = 0; i < first + j; ++i) {
        const float distance = std::max(0.0F, 1 - cosines(i, j));
        if (distance <= threshold)
          doubles.push_back({centres[i].name, centres[first + j].name, distance});
      }
    }
  }
  std::ranges::stable_sort(doubles, {}, &Double::distance);
  return doubles;
}

}  // namespace facetally
