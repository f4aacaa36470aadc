#include "recognition/image_set.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace facetally {
namespace {

constexpr float kFadePerFace = 0.95F;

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
  for (const SightingFace& face : faces) set.ballots_.push_back(CastBallot(face, recogniser));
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
  for (Ballot& ballot : ballots_) ballot = CastBallot(ballot, recogniser);
  decision_ = Count(recogniser, decision_.state != State::kPending);  // No slack from before.
}

Decision ImageSet::Count(const Recogniser& recogniser, bool final) const {
  Decision decision = CountBallots(ballots_, recogniser);
  bool proven = false;
  if (decision.state == State::kKnown) {
    proven = enough() || ((options_.name_early || final) && decision.surely_named());
  } else {
    // A near miss waits for more faces, since "unknown" and then a name is flicker too.
    const bool waits = !final && decision.certainty >= Certainty::kPossible;
    proven = good_looks() >= Needed(waits ? 2 : 1);
  }
  if (!proven) decision.state = State::kPending;
  return decision;
}

void ImageSet::Decide(const Recogniser& recogniser) {
  Decision next = Count(recogniser, decision_.state == State::kUnknown);
  if (decision_.state == State::kKnown && next.state != State::kKnown &&
      CountBallots(ballots_, recogniser, /*keeping=*/true).person() == decision_.person())
    return;
  decision_ = std::move(next);
}

int ImageSet::good_looks() const {
  return static_cast<int>(std::ranges::count(ballots_, true, &Ballot::good_look));
}

Decision ImageSet::Conclusion(const Recogniser& recogniser) const {
  return decision_.state != State::kPending || empty() ? decision_ : Count(recogniser, true);
}

}  // namespace facetally
