#include "redact/follow_box.h"

#include <ranges>

#include "media/input/video_reader.h"
#include "redact/face_follower.h"
#include "redact/hiding_search.h"
#include "redact/paint.h"
#include "track/cut_detector.h"

namespace facetally {
namespace {

constexpr double kFurthestFollowedS = 30;  // For a face. A cover must last as long as its shot.
constexpr double kLookUnderCoverEveryS = 0.1;
constexpr double kMostPixelsHeld = 100e6;  // To go backwards, a clip is decoded in runs of frames.
constexpr float kLeastFollowedPx = 4;

// One direction.
class BoxTrail {
 public:
  BoxTrail(const Detector& detector, const Frame& first, const cv::Rect2f& box, Followed what)
      : detector_(detector),
        what_(what),
        drawn_(box.size()),
        follower_(first, {box, std::nullopt, kSureScore}),
        looked_s_(first.moment.time_s) {
    cuts_.Update(first);
  }

  // False once it has ended.
  bool Add(const Frame& frame) {
    if (cuts_.Update(frame)) return false;
    follower_.Move(frame);
    if (what_ == Followed::kFace ? !follower_.Seek(detector_, frame, {}) : !FollowCover(frame))
      return false;
    keys_.push_back({frame.moment.time_s, Box()});
    return true;
  }

  const std::vector<KeyBox>& keys() const { return keys_; }

 private:
  bool FollowCover(const Frame& frame) {
    if (!follower_.Carry(frame)) return false;
    if (std::abs(frame.moment.time_s - looked_s_) < kLookUnderCoverEveryS) return true;
    looked_s_ = frame.moment.time_s;
    if (const std::optional<Detection> face =
            LookCloser(detector_, frame.picture, follower_.face())) {
      follower_.Find(frame, *face);
      on_face_ = true;
    }
    return true;
  }

  cv::Rect2f Box() const {
    const Detection& face = follower_.face();
    if (!on_face_) return face.box;
    const cv::Rect2f needed = BoxToCover(face.box, face.tilt);
    const cv::Point2f size(std::max(needed.width, drawn_.width),
                           std::max(needed.height, drawn_.height));
    return {Centre(needed) - size / 2, Centre(needed) + size / 2};
  }

  const Detector& detector_;
  const Followed what_;
  const cv::Size2f drawn_;
  FaceFollower follower_;
  CutDetector cuts_;
  double looked_s_;
  bool on_face_ = false;
  std::vector<KeyBox> keys_;
};

}  // namespace

std::vector<KeyBox> FollowBox(Workspace& workspace, const IndexedFile& clip, const KeyBox& from,
                              TimeSpan within, Followed what, const Monitor& monitor) {
  const cv::Rect2f box = from.box & cv::Rect2f({}, cv::Size2f(clip.size));
  if (clip.is_photo() || std::min(box.width, box.height) < kLeastFollowedPx)
    throw InvalidArgument("give a box of {} pixels or more inside a clip", kLeastFollowedPx);
  const Detector& detector = workspace.packs().Models(monitor).detector();
  const Progress progress = monitor.Stage("Following");
  const auto open = [&](const TimeSpan& span) {
    return VideoReader::Open(
        clip.path, {.span = span, .threads = workspace.config().threads, .self_contained = true},
        monitor.stop);
  };
  const std::unique_ptr<VideoReader> reader =
      open(FromFrameAt(from.time_s, clip.fps, clip.length_s));
  const std::optional<Frame> first = reader->Read();
  if (!first) throw InvalidArgument("the clip has no frame at {:g} s", from.time_s);
  const double first_s = first->moment.time_s;
  const double furthest_s = what == Followed::kFace ? kFurthestFollowedS : TimeSpan().end_s;
  within = {std::max({0.0, within.start_s, first_s - furthest_s}),
            std::min(within.end_s, first_s + furthest_s)};

  BoxTrail forwards(detector, *first, box, what);
  while (const std::optional<Frame> frame = reader->Read()) {
    progress(0, 0);
    if (frame->moment.time_s > within.end_s || !forwards.Add(*frame)) break;
  }
  BoxTrail backwards(detector, *first, box, what);
  const double run_s = std::max(4.0, kMostPixelsHeld / clip.size.area()) / clip.fps;
  for (double end_s = first_s; end_s > within.start_s;) {
    progress(0, 0);
    const TimeSpan run{std::max(within.start_s, end_s - run_s), end_s};
    std::vector<Frame> frames;
    for (const auto earlier = open(run); std::optional<Frame> frame = earlier->Read();) {
      if (frame->moment.time_s < end_s) frames.push_back(std::move(*frame));
    }
    const bool goes_on = std::ranges::all_of(
        frames | std::views::reverse, [&](const Frame& frame) { return backwards.Add(frame); });
    end_s = goes_on ? run.start_s : within.start_s;
  }
  monitor.ThrowIfStopped();

  std::vector<KeyBox> keys(backwards.keys().rbegin(), backwards.keys().rend());
  keys.push_back({first_s, box});
  keys.insert(keys.end(), forwards.keys().begin(), forwards.keys().end());
  keys.push_back({keys.back().time_s + 0.5 / clip.fps, keys.back().box});
  std::ranges::stable_sort(keys, {}, &KeyBox::time_s);
  return keys;
}

}  // namespace facetally
