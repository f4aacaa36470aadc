#include "recognition/comparison.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "util/error.h"

namespace facetally {
namespace {

// The factor is about 1 at this quality, which keeps a threshold near the plain cosine's.
constexpr double kMiddlingQuality = 0.6;
// A poorer face is forgiven no more, since strangers' poor faces come near as well.
constexpr float kMostForgivenQuality = 0.25F;
// Only somebody who is enrolled under two names is nearer than this to the rest of the gallery.
constexpr double kMostCrowding = 0.25;
// A few others are near by chance, so their nearness is taken as if these were enrolled too.
constexpr double kUnrelatedPeople = 2;
constexpr double kLeastFactor = 0.5;

// How many tenfolds fewer strangers pass at each certainty than at a name.
constexpr double TenfoldsOf(Certainty certainty) {
  switch (certainty) {
    case Certainty::kLikely:
      return -0.5;
    case Certainty::kSure:
      return 0.5;
    case Certainty::kVerySure:
      return 1;
    case Certainty::kBeyondDoubt:
      return 3;
    default:
      return 0;
  }
}

}  // namespace

Comparison::Comparison(const DistanceScale& scale) : threshold_(scale.threshold) {
  const std::vector<float>& mean = scale.mean_face;
  const double unrelated = 1 - std::inner_product(mean.begin(), mean.end(), mean.begin(), 0.0);
  if (unrelated <= 0) throw BadInput("the pack's distances.mean_face must be shorter than 1");
  parameters_ = std::make_shared<Parameters>(Parameters{scale, Normalised(mean), unrelated});
}

Comparison Comparison::Under(double threshold) const {
  Comparison other = *this;
  other.threshold_ = threshold;
  return other;
}

Comparison Comparison::Among(double times) const {
  return Under(Stricter(std::log10(std::max(1.0, times))));
}

Comparison::Terms Comparison::TermsOf(float quality_a, float quality_b, Crowding crowding) {
  // Clear faces of one person lie close, so less is forgiven them. Two poor faces are alike in
  // being poor. A face that is near to everyone shares their camera, or their kind of looks.
  // With few others, or none, that cannot be seen, and must be assumed.
  const double unseen = (kPeopleOfThreshold - 1.0 - crowding.others) / (kPeopleOfThreshold - 1.0) *
                        kUnrelatedPeople / (kUnrelatedPeople + crowding.others);
  return {
      std::max(std::min(quality_a, quality_b), kMostForgivenQuality) - kMiddlingQuality,
      (1.0 - quality_a) * (1.0 - quality_b),
      std::clamp(1.0 * crowding.nearness * crowding.others / (kUnrelatedPeople + crowding.others),
                 0.0, kMostCrowding),
      std::max(0.0, unseen)};
}

double Comparison::FactorOf(const Terms& terms, const Terms& weights) {
  const double sum = std::inner_product(terms.begin(), terms.end(), weights.begin(), 1.0);
  // Two faces alone keep the cosine's scale, on which users choose their thresholds.
  return std::max(kLeastFactor, sum) / (1 + weights.back());
}

double Comparison::Factor(float quality_a, float quality_b, Crowding crowding) const {
  return FactorOf(TermsOf(quality_a, quality_b, crowding), parameters_->scale.weights);
}

float Comparison::Distance(const Compared& a, const Compared& b, Crowding crowding) const {
  if (a.embedding.size() != b.embedding.size() || a.embedding.empty()) return kMaxDistance;
  double distance = CosineDistance(a.embedding, b.embedding);
  if (const Embedding& shared = parameters_->shared; shared.size() == a.embedding.size()) {
    const double in_a = 1 - CosineDistance(a.embedding, shared);
    const double in_b = 1 - CosineDistance(b.embedding, shared);
    const double lengths = std::sqrt(std::max((1 - in_a * in_a) * (1 - in_b * in_b), 1e-12));
    distance = parameters_->unrelated * (1 - (1 - distance - in_a * in_b) / lengths);
  }
  return static_cast<float>(
      std::clamp(distance * Factor(a.quality, b.quality, crowding), 0.0, kMaxDistance));
}

// In proportion, so that no threshold of the user's makes it negative.
double Comparison::Stricter(double tenfolds) const {
  return threshold_ * std::exp(-tenfolds * parameters_->scale.per_tenfold);
}

double Comparison::Within(Certainty certainty) const {
  const double possible = threshold_ + parameters_->scale.vote_margin;
  switch (certainty) {
    case Certainty::kNone:
      return kMaxDistance;
    case Certainty::kConceivable:
      return std::max(possible, parameters_->scale.same_person);
    case Certainty::kPossible:
      return possible;
    default:
      return std::min(possible, Stricter(TenfoldsOf(certainty)));
  }
}

Certainty Comparison::CertaintyAt(double distance) const {
  auto certainty = Certainty::kBeyondDoubt;
  while (certainty != Certainty::kNone && distance > Within(certainty))
    certainty = static_cast<Certainty>(static_cast<int>(certainty) - 1);
  return certainty;
}

Embedding Comparison::Centred(Embedding embedding) const {
  if (const Embedding& shared = parameters_->shared; shared.size() == embedding.size()) {
    const float part = 1 - CosineDistance(embedding, shared);
    for (std::size_t i = 0; i < shared.size(); ++i) embedding[i] -= part * shared[i];
  }
  return Normalised(std::move(embedding));
}

double Comparison::ClearWithin(Certainty certainty) const {
  return Within(certainty) / (parameters_->unrelated * Factor(1, 1, {}));
}

double Comparison::AnyWithin(Certainty certainty) const {
  return Within(certainty) / (parameters_->unrelated * Factor(0, 1, {0, kPeopleOfThreshold}));
}

}  // namespace facetally
