#include "redact/plan.h"

#include <algorithm>

namespace facetally {
namespace {

constexpr double kPlanTickS = 1e-3;  // A plan's times are rounded to this.

cv::Rect2f BoxAt(const std::vector<KeyBox>& boxes, double time_s) {
  const auto next = std::ranges::upper_bound(boxes, time_s + kPlanTickS, {}, &KeyBox::time_s);
  if (next == boxes.begin()) return next->box;
  return next == boxes.end() ? boxes.back().box : Between(next[-1], *next, time_s);
}

}  // namespace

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
      (track.covered ? covers.hidden : covers.shown).push_back(BoxAt(track.boxes, span.start_s));
  }
  return covers;
}

}  // namespace facetally
