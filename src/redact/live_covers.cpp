#include "redact/live_covers.h"

#include "redact/paint.h"

namespace facetally {
namespace {

constexpr int kLiveSearchPx = 1280;

}  // namespace

LiveCovers::LiveCovers(const Detector& detector, const PipelineOptions& options, bool live)
    : who_{[blur = options.blur](PersonId /*anyone*/) { return blur == Blur::kUnknown; },
           options.blur == Blur::kKnown},
      style_(options.style),
      search_(detector, live && !options.exhaustive
                            ? std::max(options.search.size_px, kLiveSearchPx)
                            : kFinestSearchPx),
      tracker_(detector) {}

bool LiveCovers::MayShow(const FaceResult& face) const {
  const bool steady =
      face.identity == IdentityState::kNamed || face.identity == IdentityState::kStranger;
  return steady && who_.MayShow(face.decision);
}

Covers LiveCovers::Update(const FrameResult& result) {
  Covers covers{.style = style_};
  const Frame& frame = result.frame;
  if (frame.is_gap()) return covers;
  const std::map<std::int64_t, Cover> before = std::exchange(covers_, {});
  if (!frame.repeated) found_ = search_.Search(frame.picture, frame.moment.time_s, /*all=*/true);
  for (const CoverStep& step : tracker_.Update(result, found_)) {
    // There is no going back to cover what proves a face later.
    if (!step.is_face && step.face.score < kFaceScore) continue;
    Cover& cover = covers_[step.id] = {BoxToCover(step.face.box, step.face.tilt), step.time_s};
    if (const auto earlier = before.find(step.id); earlier != before.end()) {
      cover.box = Steadied(cover.box, earlier->second.box, step.time_s - earlier->second.time_s);
      cover.shown = earlier->second.shown && !step.seen;  // They have turned away.
    }
    const auto face = std::ranges::find(result.faces, step.track, &FaceResult::track);
    if (face != result.faces.end()) cover.shown = MayShow(*face);
    if (!cover.shown) covers.hidden.push_back(cover.box);
    if (cover.shown && step.seen) covers.shown.push_back(cover.box);
  }
  return covers;
}

}  // namespace facetally
