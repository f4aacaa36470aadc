#include "redact/plan.h"

#include <algorithm>

namespace facetally {
namespace {

constexpr double kPlanTickS = 1e-3;  // A plan's times are rounded to this.

// Frames that share a stamp cannot be told apart, so each gets the boxes of them all.
void AddBoxesAt(const std::vector<KeyBox>& keys, double time_s, std::vector<cv::Rect2f>& boxes) {
  const auto first = std::ranges::lower_bound(keys, time_s - kPlanTickS, {}, &KeyBox::time_s);
  const auto next = std::ranges::upper_bound(keys, time_s + kPlanTickS, {}, &KeyBox::time_s);
  for (auto key = first; key != next; ++key) {
    if (key == first || key->box != key[-1].box) boxes.push_back(key->box);
  }
  if (first != next) return;
  boxes.push_back(next == keys.begin()
                      ? next->box
                      : Between(next[-1], next == keys.end() ? next[-1] : *next, time_s));
}

}  // namespace

cv::Rect2f PlanTrack::BoxAt(double time_s) const {
  std::vector<cv::Rect2f> found;
  AddBoxesAt(boxes, time_s, found);
  return found.front();
}

cv::Rect2f Between(const KeyBox& from, const KeyBox& to, double time_s) {
  const double length_s = to.time_s - from.time_s;
  const auto share = static_cast<float>(
      length_s > 0 ? std::clamp((time_s - from.time_s) / length_s, 0.0, 1.0) : 0);
  return {from.box.tl() + (to.box.tl() - from.box.tl()) * share,
          from.box.br() + (to.box.br() - from.box.br()) * share};
}

Covers Plan::CoversDuring(const TimeSpan& span) const {
  Covers covers{.style = style};
  const double begun_by_s = std::max(span.start_s + kPlanTickS, span.end_s - kPlanTickS);
  for (const PlanTrack& track : tracks) {
    if (track.boxes.front().time_s > begun_by_s ||
        track.boxes.back().time_s < span.start_s - kPlanTickS)
      continue;
    if (track.covered || !track.doubtful)
      AddBoxesAt(track.boxes, span.start_s, track.covered ? covers.hidden : covers.shown);
  }
  return covers;
}

}  // namespace facetally
