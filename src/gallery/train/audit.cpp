#include "gallery/train/audit.h"

#include <algorithm>
#include <set>

#include "elm/linear_algebra.h"
#include "recognition/embedding_rows.h"
#include "recognition/nearest.h"

namespace facetally {
namespace {

constexpr std::size_t kMaxLooks = 32;

// Origins of one person that look alike. Each counts the same, so that one wrong clip does not
// outweigh a few right photos.
struct Look {
  std::vector<float> sum;  // Of their mean faces.
  std::set<OriginId> origins{};
  int files = 0;
  bool seen_live = false;

  // One click names many sightings, so together they count as one file does.
  int weight() const { return files + (seen_live ? 1 : 0); }
};

// The look that most origins have. Of equals it is the earliest that is nobody else's.
Look MainLook(const std::map<OriginId, Embedding>& means, std::span<const Origin> origins,
              const Comparison& comparison,
              const std::function<bool(const Embedding&)>& is_somebody_else) {
  std::vector<Look> looks;
  for (const Origin& origin : origins) {
    const auto mean = means.find(origin.id);
    if (mean == means.end()) continue;
    Look* look =
        NearestWithin(looks, comparison.Within(Certainty::kConceivable), [&](const Look& other) {
          return comparison.Distance(Normalised(other.sum), mean->second);
        });
    if (look == nullptr) {
      if (looks.size() == kMaxLooks) continue;
      look = &looks.emplace_back(Look{Embedding(mean->second.size())});
    }
    std::ranges::transform(look->sum, mean->second, look->sum.begin(), std::plus<>());
    look->origins.insert(origin.id);
    look->files += origin.sha256.empty() ? 0 : 1;
    look->seen_live = look->seen_live || origin.sha256.empty();
  }
  return *std::ranges::max_element(looks, {}, [&](const Look& look) {
    return std::pair(look.weight(), !is_somebody_else(Normalised(look.sum)));
  });
}

// The look without that origin, unless it has no other.
Embedding RestOf(const Look& look, OriginId origin, const Embedding& mean) {
  std::vector<float> sum = look.sum;
  if (look.origins.contains(origin) && look.origins.size() > 1)
    std::ranges::transform(sum, mean, sum.begin(), std::minus<>());
  return Normalised(std::move(sum));
}

}  // namespace

std::map<SampleId, std::optional<std::string>> SuspectSamples(std::span<const Sample> samples,
                                                              std::span<const Origin> origins,
                                                              PersonId person,
                                                              std::span<const MeanFace> everyone,
                                                              const Comparison& comparison) {
  std::map<OriginId, std::vector<Embedding>> own;
  for (const Sample& sample : samples) {
    if (!sample.embedding.empty()) own[sample.origin].push_back(sample.embedding);
  }
  if (own.empty()) return {};
  std::map<OriginId, Embedding> means;
  for (const auto& [origin, embeddings] : own) means[origin] = MeanEmbedding(embeddings);
  const Look main = MainLook(means, origins, comparison, [&](const Embedding& face) {
    return NearestMean(everyone, face, comparison, person) != nullptr;
  });
  std::map<OriginId, Embedding> rests;
  for (const auto& [origin, mean] : means) rests[origin] = RestOf(main, origin, mean);

  std::map<SampleId, std::optional<std::string>> suspects;
  for (const Sample& sample : samples) {
    if (sample.embedding.empty()) continue;
    const Certainty theirs =
        comparison.CertaintyAt(comparison.Distance(sample, rests[sample.origin]));
    if (theirs >= Certainty::kName) continue;
    if (const MeanFace* other = NearestMean(everyone, sample, comparison, person)) {
      suspects[sample.id] = other->name;
    } else if (theirs == Certainty::kNone) {
      suspects[sample.id] = std::nullopt;
    }
  }
  return suspects;
}

std::vector<Suspect> FindSuspects(const Gallery& gallery, const Comparison& comparison) {
  const std::vector<MeanFace> centres = gallery.MeanFaces();
  std::vector<Suspect> suspects;
  for (const MeanFace& person : centres) {
    const std::vector<Sample> samples = gallery.Samples(person.person);
    const std::vector<Origin> origins = gallery.Origins(person.person);
    const auto odd = SuspectSamples(samples, origins, person.person, centres, comparison);
    std::map<OriginId, Suspect> by_origin;
    for (const Sample& sample : samples) {
      if (!odd.contains(sample.id)) continue;
      Suspect& suspect = by_origin[sample.origin];
      ++suspect.samples;
      if (odd.at(sample.id)) suspect.resembles = odd.at(sample.id);
    }
    for (const Origin& origin : origins) {
      if (const auto found = by_origin.find(origin.id); found != by_origin.end())
        suspects.push_back({person.name, origin, found->second.samples, found->second.resembles});
    }
  }
  return suspects;
}

std::vector<Double> FindDoubles(const Gallery& gallery, const Comparison& comparison) {
  constexpr elm::Index kBlock = 512;
  const std::vector<MeanFace> centres = gallery.MeanFaces();
  std::vector<Embedding> embeddings;
  embeddings.reserve(centres.size());
  for (const MeanFace& centre : centres) embeddings.push_back(comparison.Centred(centre.embedding));
  std::vector<Double> doubles;
  if (embeddings.empty()) return doubles;

  const double within = comparison.ClearWithin(Certainty::kName);
  const elm::MatrixF rows = EmbeddingRows(embeddings);
  for (elm::Index first = 0; first < rows.rows(); first += kBlock) {
    const elm::Index count = std::min(kBlock, rows.rows() - first);
    const elm::MatrixF cosines = elm::Product(elm::MatrixF(rows.topRows(first + count)),
                                              rows.middleRows(first, count).transpose());
    for (elm::Index j = 0; j < count; ++j) {
      for (elm::Index i = 0; i < first + j; ++i) {
        const MeanFace& other = centres[first + j];
        if (1 - cosines(i, j) <= within)
          doubles.push_back({centres[i].name, other.name, comparison.Distance(centres[i], other)});
      }
    }
  }
  std::ranges::stable_sort(doubles, {}, &Double::distance);
  return doubles;
}

}  // namespace facetally
