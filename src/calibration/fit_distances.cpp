#include "calibration/fit_distances.h"

#include <map>
#include <ranges>

#include "gallery/train/fit.h"
#include "recognition/crowd.h"
#include "recognition/gallery_pack.h"
#include "recognition/scale_fit.h"
#include "recognition/vote.h"

namespace facetally {
namespace {

constexpr std::size_t kMostPeopleTogether = 300;
constexpr double kSpreadsOfOnePerson = 2;
// If more strangers than this are as near as one person's photos, the user's word is taken.
constexpr double kMostStrangersAsNear = 0.2;

using Files = std::span<const LabelledFile>;

bool IsFitted(const LabelledFile& file) { return !file.enrolled && !file.held_out; }

std::map<int, std::vector<int>> PeopleBySet(Files files) {
  std::map<int, std::vector<int>> sets;
  for (const LabelledFile& file : files) {
    std::vector<int>& people = sets[file.set];
    if (file.enrolled && file.has(0) && (people.empty() || people.back() != file.person))
      people.push_back(file.person);
  }
  return sets;
}

// Of those people as they are in that condition. Each has their number for a name.
Gallery GalleryOf(Files files, std::span<const int> people, std::size_t condition) {
  std::map<int, std::vector<Sample>> samples;
  for (const LabelledFile& file : files) {
    if (!file.enrolled || !std::ranges::binary_search(people, file.person)) continue;
    for (const SightingFace& face : file.in(condition))
      samples[file.person].push_back({0, face.quality, face.embedding});
  }
  Gallery gallery;
  for (const auto& [person, own] : samples)
    gallery.AddSamples(gallery.AddPerson(std::to_string(person)), {}, own);
  FitEveryone(gallery, {}, NoProgress);
  return gallery;
}

// Each set and each condition has the same share in it.
std::vector<float> MeanFaceOf(Files files) {
  std::map<std::pair<int, std::size_t>, std::vector<const Embedding*>> parts;
  for (const LabelledFile& file : files | std::views::filter(IsFitted)) {
    for (std::size_t condition = 0; condition < kConditions; ++condition) {
      if (file.has(condition))
        parts[{file.set, condition}].push_back(&file.in(condition).front().embedding);
    }
  }
  std::vector<float> mean(parts.begin()->second.front()->size());
  for (const auto& [key, part] : parts) {
    const auto count = static_cast<float>(parts.size() * part.size());
    for (const Embedding* face : part) {
      for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += (*face)[i] / count;
    }
  }
  return mean;
}

// Compares the fitted files with galleries, as the Recogniser does, but keeps the terms apart.
class Pairing {
 public:
  Pairing(Files files, const DistanceScale& mean_only) : files_(files), plain_(mean_only) {}

  // Adds the pairs between those people, enrolled in one condition, and the `wanted` files in
  // another.
  template <typename Wanted>
  void Add(std::vector<LabelledPair>& pairs, std::span<const int> people, std::size_t enrolled_as,
           std::size_t seen_as, const Wanted& wanted) const {
    const PersonModels models(GalleryOf(files_, people, enrolled_as), nullptr);
    const Crowd crowd(models, plain_);
    for (const LabelledFile& file : files_) {
      if (!IsFitted(file) || !file.has(seen_as) || !wanted(file)) continue;
      const FaceTemplate face = TemplateOf(file.in(seen_as));
      const Embedding centred = plain_.Centred(face.embedding);
      const std::string name = std::to_string(file.person);
      for (int i = 0; i < models.size(); ++i) {
        const FaceTemplate rebuilt = models[i].Rebuilt(face.embedding);
        pairs.push_back(
            {plain_.Distance(face, rebuilt),
             Comparison::TermsOf(face.quality, rebuilt.quality, crowd.Beside(i, centred)),
             models[i].mean.name == name});
        pairs.back().terms.back() = 0;  // Its weight is fitted apart.
      }
    }
  }

 private:
  Files files_;
  Comparison plain_;
};

// The pairs of one set, which together weigh as much as those of any other.
void AddAsSet(std::vector<LabelledPair>& all, std::vector<LabelledPair> pairs) {
  for (LabelledPair& pair : pairs) pair.weight = 1.0 / static_cast<double>(pairs.size());
  all.insert(all.end(), pairs.begin(), pairs.end());
}

std::vector<std::span<const int>> InGalleriesOfTen(std::span<const int> people) {
  constexpr std::size_t kSize = kPeopleOfThreshold;
  std::vector<std::span<const int>> galleries;
  for (std::size_t first = 0; first < people.size(); first += kSize)
    galleries.push_back(people.subspan(first, std::min(kSize, people.size() - first)));
  return galleries;
}

// Good and poor faces against good galleries, and poor ones against galleries from the same camera.
std::vector<LabelledPair> PairsInAllConditions(const Pairing& pairing, int set,
                                               std::span<const int> people) {
  std::vector<LabelledPair> pairs;
  for (const std::span<const int> gallery : InGalleriesOfTen(people)) {
    const auto wanted = [&](const LabelledFile& file) {
      return file.set == set &&
             (file.is_stranger() || std::ranges::binary_search(gallery, file.person));
    };
    for (std::size_t condition = 0; condition < kConditions; ++condition) {
      pairing.Add(pairs, gallery, 0, condition, wanted);
      if (condition > 0) pairing.Add(pairs, gallery, condition, condition, wanted);
    }
  }
  return pairs;
}

// In a gallery of one, nobody else can show that a stranger shares its camera. This is the weight
// under which such a gallery names no more strangers than one of ten does.
double WeightForFewPeople(std::vector<LabelledPair> strangers, const Comparison::Terms& weights) {
  const double among_ten =
      FitTail(strangers, weights, kPeopleOfThreshold).ThresholdAt(kCalibratedRate);
  for (LabelledPair& pair : strangers) pair.terms = {pair.terms[0], pair.terms[1], 0, 0};
  const double alone = FitTail(std::move(strangers), weights, 1).ThresholdAt(kCalibratedRate);
  return alone > 0 && among_ten > 0 ? std::clamp(among_ten / alone - 1, 0.0, kMostWeight) : 0;
}

double SamePersonDistance(Files files, const Comparison& comparison,
                          std::span<const LabelledPair> strangers,
                          const Comparison::Terms& weights) {
  std::multimap<int, FaceTemplate> enrolled;
  for (const LabelledFile& file : files) {
    if (file.enrolled && file.has(0)) enrolled.emplace(file.person, TemplateOf(file.in(0)));
  }
  std::vector<double> own;
  for (const LabelledFile& file : files) {
    if (!IsFitted(file) || !file.has(0)) continue;
    for (auto [other, end] = enrolled.equal_range(file.person); other != end; ++other)
      own.push_back(comparison.Distance(TemplateOf(file.in(0)), other->second));
  }
  if (own.empty()) return kMaxDistance;
  const double most = Quantile(own, 0.5) + kSpreadsOfOnePerson * RobustSpread(own);
  const auto as_near = std::ranges::count_if(
      strangers, [&](const LabelledPair& pair) { return pair.Corrected(weights) <= most; });
  return static_cast<double>(as_near) > kMostStrangersAsNear * static_cast<double>(strangers.size())
             ? kMaxDistance
             : most;
}

void CountOutcome(const LabelledFile& file, std::size_t condition, const Recogniser& recogniser,
                  HeldOutRates& rates) {
  if (!file.faces[condition]) return;
  NamingRates& counts = condition == 0 ? rates.plain : rates.degraded;
  ++(file.is_stranger() ? counts.strangers : counts.probes);
  if (!file.has(condition)) return;
  const std::optional<std::string> name = Judge(file.in(condition), recogniser).name();
  if (!name) return;
  std::int64_t& wrong = file.is_stranger() ? counts.strangers_named : counts.named_wrong;
  ++(*name == std::to_string(file.person) ? counts.named_right : wrong);
}

}  // namespace

DistanceScale FitDistances(Files files, const Progress& progress) {
  DistanceScale scale{.mean_face = MeanFaceOf(files)};
  const Pairing pairing(files, scale);
  const std::map<int, std::vector<int>> sets = PeopleBySet(files);
  std::vector<int> everyone;
  for (const auto& [set, people] : sets)
    everyone.insert(everyone.end(), people.begin(), people.end());
  everyone.resize(std::min(everyone.size(), kMostPeopleTogether));

  std::vector<LabelledPair> all;
  std::vector<LabelledPair> strangers;  // Against galleries of their own set.

  for (const auto& [set, people] : sets) {
    AddAsSet(all, PairsInAllConditions(pairing, set, people));
    // Somebody's probes are a stranger's to everyone else.
    const auto wanted = [own = set](const LabelledFile& file) { return file.set == own; };
    std::vector<LabelledPair> pairs;
    for (const std::span<const int> gallery : InGalleriesOfTen(people))
      pairing.Add(pairs, gallery, 0, 0, wanted);
    std::erase_if(pairs, std::mem_fn(&LabelledPair::same));
    AddAsSet(strangers, std::move(pairs));
    progress(set + 1, static_cast<double>(sets.size()));
  }

  scale.weights = FitWeights(all);
  scale.weights.back() = WeightForFewPeople(strangers, scale.weights);
  const StrangerTail tail = FitTail(strangers, scale.weights, kPeopleOfThreshold);
  scale.threshold = std::min(tail.ThresholdAt(kCalibratedRate), kMaxDistance);
  if (!std::isnormal(scale.threshold) || scale.threshold < kLeastThreshold ||
      tail.per_tenfold <= 0) {
    throw BadInput(
        "too many strangers are as near as the enrolled people; check the manifest's features, and "
        "that no enrolled person is among the strangers");
  }
  scale.per_tenfold = std::clamp(tail.per_tenfold / scale.threshold, kLeastPerTenfold, 1.0);
  scale.vote_margin =
      std::min(1.0, tail.per_tenfold * std::log10(kLargestTailRate / kCalibratedRate));
  std::vector<LabelledPair> in_large_one;
  pairing.Add(in_large_one, everyone, 0, 0, std::mem_fn(&LabelledFile::is_stranger));
  // One set's stranger may be enrolled in another.
  const double beyond_doubt = Comparison(scale).Within(Certainty::kBeyondDoubt);
  std::erase_if(in_large_one, [&](const LabelledPair& pair) {
    return pair.Corrected(scale.weights) <= beyond_doubt;
  });
  const auto people = static_cast<double>(everyone.size());
  const double among_many =
      FitTail(in_large_one, scale.weights, people).ThresholdAt(kCalibratedRate);
  scale.tightening =
      std::clamp((scale.threshold - among_many) / std::log10(people / kPeopleOfThreshold), 0.0,
                 std::min(1.0, tail.per_tenfold));
  scale.same_person =
      std::clamp(SamePersonDistance(files, Comparison(scale), strangers, scale.weights),
                 scale.threshold, kMaxDistance);
  return scale;
}

HeldOutRates TryHeldOut(Files files, const DistanceScale& scale) {
  HeldOutRates rates;
  for (const auto& [set, people] : PeopleBySet(files)) {
    const Gallery gallery = GalleryOf(files, people, 0);
    const Recogniser recogniser(gallery, ComparisonFor(gallery, scale));
    for (const LabelledFile& file : files) {
      if (file.set != set || !file.held_out) continue;
      for (std::size_t condition = 0; condition < kConditions; ++condition)
        CountOutcome(file, condition, recogniser, rates);
    }
  }
  return rates;
}

}  // namespace facetally
