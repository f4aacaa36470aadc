#include "recognition/image_set.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace facetally {
namespace {

constexpr float kFadePerFace = 0.95F;
constexpr double kSlackShareOfVoteMargin = 0.3;
// The share of the threshold that is taken off for each face short of `min_samples`.
constexpr double kStricterPerMissingFace = 0.04;

}  // namespace

void ImageSet::Add(Ballot ballot, const Recogniser& recogniser) {
  for (float& worth : worth_) worth *= kFadePerFace;
  worth_.push_back(ballot.quality);
  ballots_.push_back(std::move(ballot));
  if (std::ssize(ballots_) > options_.set_size) DropLeastUseful();
  Decide(recogniser);
}

Decision ImageSet::JudgeWhole(std::span<const SightingFace> faces, const VoteOptions& options,
                              const Recogniser& recogniser) {
  ImageSet set(options);
  for (const SightingFace& face : faces) {
    Ballot& ballot =
        set.ballots_.emplace_back(CastBallot(face.embedding, recogniser, face.quality));
    ballot.weight = face.weight;
    ballot.good_look = face.good_look;
  }
  return set.Count(recogniser, /*final=*/true);
}

void ImageSet::DropLeastUseful() {
  std::vector<float> uses;
  for (const Ballot& ballot : ballots_) {
    float gap = std::numeric_limits<float>::max();
    for (const Ballot& other : ballots_) {
      if (&other != &ballot) gap = std::min(gap, CosineDistance(ballot.embedding, other.embedding));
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
  for (Ballot& ballot : ballots_) {
    const Ballot recast = CastBallot(ballot.embedding, recogniser, ballot.quality);
    ballot.choice = recast.choice;
    ballot.distance = recast.distance;
  }
  decision_ = Count(recogniser, decision_.state != State::kPending);  // No slack from before.
}

Decision ImageSet::Count(const Recogniser& recogniser, bool final) const {
  Decision decision = CountBallots(ballots_, recogniser);
  const double distance = decision.nearest ? decision.nearest->distance : kMaxDistance;
  bool proven = false;
  if (decision.state == State::kKnown) {
    const auto missing = static_cast<double>(Needed(1) - std::ssize(ballots_));
    proven =
        missing <= 0 ||
        ((options_.name_early || final) &&
         distance <= decision.threshold * (1 - kStricterPerMissingFace * std::min(missing, 2.0)));
  } else {
    // A near miss waits for more faces, since "unknown" and then a name is flicker too.
    const bool waits = !final && distance <= recogniser.vote_threshold();
    proven = good_looks() >= Needed(waits ? 2 : 1);
  }
  if (!proven) decision.state = State::kPending;
  return decision;
}

void ImageSet::Decide(const Recogniser& recogniser) {
  Decision next = Count(recogniser, decision_.state == State::kUnknown);
  if (decision_.state == State::kKnown && next.state != State::kKnown) {
    const double slack =
        kSlackShareOfVoteMargin * (recogniser.vote_threshold() - recogniser.threshold());
    if (CountBallots(ballots_, recogniser, slack).name() == decision_.name()) return;
  }
  decision_ = std::move(next);
}

int ImageSet::good_looks() const {
  return static_cast<int>(std::ranges::count(ballots_, true, &Ballot::good_look));
}

float ImageSet::DistanceTo(const Embedding& embedding, float least_weight, PersonId person) const {
  auto least = static_cast<float>(kMaxDistance);
  for (const Ballot& ballot : ballots_) {
    if (ballot.weight >= least_weight && (person == 0 || ballot.choice == person))
      least = std::min(least, CosineDistance(embedding, ballot.embedding));
  }
  return least;
}

Decision ImageSet::Conclusion(const Recogniser& recogniser) const {
  return decision_.state != State::kPending || empty() ? decision_ : Count(recogniser, true);
}

}  // namespace facetally
