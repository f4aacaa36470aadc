#include "identify/image_set.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace facetally {
namespace {

constexpr float kFadePerFace = 0.95F;
constexpr double kSlackShareOfVoteMargin = 0.3;

}  // namespace

void ImageSet::Add(Ballot ballot, float quality, const Recogniser& recogniser) {
  for (float& worth : worth_) worth *= kFadePerFace;
  ballots_.push_back(std::move(ballot));
  worth_.push_back(quality);
  if (std::ssize(ballots_) > options_.set_size) DropLeastUseful();
  Decide(recogniser);
}

void ImageSet::DropLeastUseful() {
  std::vector<float> uses;
  for (const Ballot& ballot : ballots_) {
    float gap = std::numeric_limits<float>::max();
    for (const Ballot& other : ballots_) {
      if (&other != &ballot) gap = std::min(gap, CosineDistance(ballot.feature, other.feature));
    }
    // The fourth root lets variety count, without making an odd face the most valuable.
    uses.push_back(worth_[uses.size()] * std::pow(std::max(gap, 1e-3F), 0.25F));
  }
  const auto least = std::ranges::min_element(uses) - uses.begin();
  ballots_.erase(ballots_.begin() + least);
  worth_.erase(worth_.begin() + least);
}

void ImageSet::Recount(const Recogniser& recogniser) {
  if (empty()) return;
  for (Ballot& ballot : ballots_) ballot = CastBallot(std::move(ballot.feature), recogniser);
  if (verdict_.state == State::kKnown) verdict_.state = State::kUnknown;  // No slack from before.
  Decide(recogniser);
}

void ImageSet::Decide(const Recogniser& recogniser) {
  Verdict next = CountBallots(ballots_, recogniser);
  if (verdict_.state == State::kKnown && next.state != State::kKnown) {
    const double slack =
        kSlackShareOfVoteMargin * (recogniser.vote_threshold() - recogniser.threshold());
    if (CountBallots(ballots_, recogniser, slack).name() == verdict_.name()) return;
  }
  // A near miss waits for more faces, since "unknown" and then a name is flicker too.
  const bool near_miss = next.state == State::kUnknown && next.nearest &&
                         next.nearest->distance <= recogniser.vote_threshold();
  if (next.samples < std::min(options_.min_samples, options_.set_size) ||
      (near_miss && !ample() && verdict_.state == State::kPending)) {
    next.state = State::kPending;
  }
  verdict_ = std::move(next);
}

Feature ImageSet::Mean() const {
  std::vector<Feature> features;
  features.reserve(ballots_.size());
  for (const Ballot& ballot : ballots_) features.push_back(ballot.feature);
  return MeanFeature(features);
}

Verdict ImageSet::Conclusion(const Recogniser& recogniser) const {
  if (verdict_.state != State::kPending || empty()) return verdict_;
  return CountBallots(ballots_, recogniser);
}

}  // namespace facetally
