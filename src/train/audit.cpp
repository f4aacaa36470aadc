#include "train/audit.h"

#include <algorithm>
#include <map>

#include "elm/linear_algebra.h"
#include "identify/feature_rows.h"
#include "identify/mean_face.h"

namespace facetally {
namespace {

using FeaturesByOrigin = std::map<OriginId, std::vector<Feature>>;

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

std::map<SampleId, std::optional<std::string>> SuspectSamples(std::span<const Sample> samples,
                                                              PersonId person,
                                                              std::span<const MeanFace> everyone,
                                                              double threshold,
                                                              double same_person) {
  FeaturesByOrigin own;
  for (const Sample& sample : samples) {
    if (!sample.feature.empty()) own[sample.origin].push_back(sample.feature);
  }
  std::map<OriginId, Feature> rests;
  for (const auto& [origin, features] : own) rests[origin] = RestOf(own, origin);

  std::map<SampleId, std::optional<std::string>> suspects;
  for (const Sample& sample : samples) {
    if (sample.feature.empty()) continue;
    const double distance = CosineDistance(sample.feature, rests[sample.origin]);
    if (distance <= threshold) continue;
    if (const MeanFace* other = NearestMean(everyone, sample.feature, threshold, person)) {
      suspects[sample.id] = other->name;
    } else if (distance > same_person) {
      suspects[sample.id] = std::nullopt;
    }
  }
  return suspects;
}

std::vector<Suspect> FindSuspects(const Gallery& gallery, double threshold, double same_person) {
  const std::vector<MeanFace> centres = gallery.MeanFaces();
  std::vector<Suspect> suspects;
  for (const MeanFace& person : centres) {
    const std::vector<Sample> samples = gallery.Samples(person.person);
    const auto odd = SuspectSamples(samples, person.person, centres, threshold, same_person);
    if (odd.empty()) continue;
    for (const Origin& origin : gallery.Origins(person.person)) {
      Suspect suspect{person.name, origin, 0, std::nullopt};
      for (const Sample& sample : samples) {
        if (sample.origin != origin.id || !odd.contains(sample.id)) continue;
        ++suspect.samples;
        if (odd.at(sample.id)) suspect.resembles = odd.at(sample.id);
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
