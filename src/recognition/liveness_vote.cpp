#include "recognition/liveness_vote.h"

#include <algorithm>
#include <numeric>

namespace facetally {
namespace {

constexpr std::size_t kLooksOfVote = 3;
constexpr double kBetweenLooksS = 0.06;
constexpr double kLongestDoubtS = 0.25;
constexpr double kRecheckLiveS = 1.5;
constexpr double kRecheckOtherS = 0.4;

// Small faces of people often score under a half, and prints nearly always close to 0. Turning a
// verdict round takes more than giving it, since every look is another chance to err.
constexpr float kFirstLive = 0.25F;
constexpr float kStaysLive = 0.1F;
constexpr float kBecomesLive = 0.6F;
constexpr float kPlainlyLive = 0.9F;

float LeastLiveAfter(Liveness verdict) {
  if (verdict == Liveness::kUnchecked) return kFirstLive;
  return verdict == Liveness::kLive ? kStaysLive : kBecomesLive;
}

}  // namespace

bool LivenessVote::WantsLook(double time_s, bool occasion) const {
  if (!looked_s_ || occasion) return true;
  const double recheck_s = verdict_ == Liveness::kLive ? kRecheckLiveS : kRecheckOtherS;
  return time_s - *looked_s_ >= (in_doubt() ? kBetweenLooksS : recheck_s);
}

void LivenessVote::Add(std::optional<float> live, double time_s) {
  looked_s_ = time_s;
  if (!live) return;
  const Liveness says = *live >= LeastLiveAfter(verdict_) ? Liveness::kLive : Liveness::kPicture;
  if (!in_doubt() && says == verdict_) return;
  doubt_s_ = doubt_s_.value_or(time_s);
  looks_.push_back(*live);
  // Most people are plainly alive at once, and should not wait.
  const bool plain = verdict_ == Liveness::kUnchecked &&
                     std::ranges::min(looks_) >= (looks_.size() == 1 ? kPlainlyLive : kBecomesLive);
  if (plain || looks_.size() >= kLooksOfVote) Decide();
}

void LivenessVote::Settle(double next_s) {
  if (doubt_s_ && next_s - *doubt_s_ > kLongestDoubtS) Decide();
}

void LivenessVote::Decide() {
  const float mean =
      std::accumulate(looks_.begin(), looks_.end(), 0.0F) / static_cast<float>(looks_.size());
  verdict_ = mean >= LeastLiveAfter(verdict_) ? Liveness::kLive : Liveness::kPicture;
  looks_.clear();
  doubt_s_.reset();
}

}  // namespace facetally
