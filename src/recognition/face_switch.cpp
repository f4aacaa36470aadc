#include "recognition/face_switch.h"

#include <algorithm>
#include <array>
#include <utility>

namespace facetally {
namespace {

constexpr std::size_t kFirstLooks = 3;
constexpr std::size_t kLatestFaces = 12;

bool IsFairlyRead(const SightingFace& face) {
  return Quality{.flaw = {}, .readability = face.weight}.fit_to_enroll();
}

}  // namespace

bool SwitchDetector::SeesBreak(const Observation& observation) const {
  // Checks that fail must not let the colours drift away step by step.
  return !latest_.empty() &&
         (observation.tracked.after_break() || observation.faded ||
          (observation.sampled && confirmed_.Difference(observation.palette) > kFadedLevels));
}

Evidence SwitchDetector::Weigh(const SightingFace& face, const Palette& palette,
                               bool after_break) const {
  using enum Certainty;
  if (latest_.empty()) return Evidence::kFittingFace;
  const auto certainty = [&](const auto& faces) {
    return comparison_.CertaintyAt(comparison_.Distance(face, TemplateOf(faces)));
  };
  const Certainty as_first = first_.empty() ? kBeyondDoubt : certainty(first_);
  const bool both_good = face.good_look && std::ranges::any_of(first_, &SightingFace::good_look);
  if (IsFairlyRead(face) && as_first < (both_good ? kName : kConceivable))
    return Evidence::kOddFace;

  // A crop with half of each of two faces is like both, so the latest ones alone prove nothing.
  const Certainty usual = as_first == kNone ? kNone : certainty(latest_);
  const bool seen_before =
      as_first != kNone &&
      comparison_.LeastDistance(std::array{face}, latest_) <= comparison_.Within(kVerySure);
  if (seen_before || usual >= (after_break ? kName : kConceivable)) return Evidence::kFittingFace;
  // Faces that are hard to read can be far from any other of their person.
  if (first_.empty() && !after_break) return Evidence::kFittingFace;
  if (face.good_look || (after_break && usual == kNone)) return Evidence::kOddFace;
  // A poor face that is far off proves nothing alone, but with other colours it is a wipe.
  return confirmed_.Difference(palette) > kDriftedLevels ? Evidence::kBreak : Evidence::kNone;
}

void SwitchDetector::Confirm(const SightingFace& face, const Palette& palette) {
  if (!first_.empty()) {
    const float before = std::exchange(from_first_, comparison_.Distance(face, TemplateOf(first_)));
    // A poor face's distance wanders, so for that it takes a leap.
    const double leap = comparison_.threshold() - comparison_.Within(Certainty::kVerySure);
    moving_away_ = from_first_ > before + (face.good_look ? 0 : leap) &&
                   from_first_ > comparison_.Within(Certainty::kBeyondDoubt);
  }
  // A face that only just fits must not vouch for the next, nor for its colours.
  if (from_first_ > comparison_.Within(Certainty::kLikely)) return;
  confirmed_ = palette;
  latest_.push_back(face);
  if (latest_.size() > kLatestFaces) latest_.pop_front();
  if (!IsFairlyRead(face) || moving_away_) return;
  const auto poor = std::ranges::find(first_, false, &SightingFace::good_look);
  if (first_.size() < kFirstLooks) {
    first_.push_back(face);
  } else if (face.good_look && poor != first_.end()) {
    *poor = face;
  }
}

}  // namespace facetally
