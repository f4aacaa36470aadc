#include "redact/cover_plan.h"

namespace facetally {
namespace {

constexpr double kCoverReachS = 0.6;  // Before a face is found, and after it is lost.
constexpr float kDoubtfulScore = 0.7F;
constexpr double kDoubtfulReachS = 0.2;
constexpr double kCoverScale = 1.5;
constexpr double kCoverGrowthPerS = 1;
constexpr float kSameFace = 0.4F;

// How long before and after its frame a face is covered.
double CoverReachOf(bool doubtful) { return doubtful ? kDoubtfulReachS : kCoverReachS; }

}  // namespace

cv::Rect CoverFor(const cv::Rect2f& face, double age_s, const cv::Rect& bounds) {
  return SquareAround(face, static_cast<float>(kCoverScale + kCoverGrowthPerS * age_s)) & bounds;
}

void CoverPlan::OnFrame(const FrameResult& result) {
  const std::int64_t shot = frames_.empty() ? 0 : frames_.back().shot + (result.cut ? 1 : 0);
  Seen seen{result.frame.moment.time_s, shot, result.frame.picture.bounds(), {}};
  for (const FaceResult& face : result.faces) seen.faces.push_back({face.box, face.track});
  for (const Detection& face : result.found) {
    const auto same = [&](const Face& known) { return Overlap(known.box, face.box) > kSameFace; };
    if (std::ranges::none_of(seen.faces, same))
      seen.faces.push_back({face.box, {}, face.score < kDoubtfulScore});
  }
  frames_.push_back(std::move(seen));
}

void CoverPlan::Show(const WholeTrack& track) { shown_[track.id] = {track.start_s, track.end_s}; }

bool CoverPlan::IsShown(const Face& face, double time_s) const {
  const auto span = shown_.find(face.track);
  return span != shown_.end() && time_s <= span->second.end_s;
}

bool CoverPlan::LiesOnShown(const cv::Rect2f& box, const Seen& frame) const {
  return std::ranges::any_of(frame.faces, [&](const Face& face) {
    return IsShown(face, frame.time_s) && Overlap(face.box, box) > kSameFace;
  });
}

bool CoverPlan::NeedsCover(const Face& face, const Seen& frame) const {
  return face.track == TrackId{} ? !LiesOnShown(face.box, frame) : !IsShown(face, frame.time_s);
}

bool CoverPlan::IsAccountedFor(const Face& face, const Seen& frame,
                               std::span<const cv::Rect2f> covered) const {
  const auto same = [&](const cv::Rect2f& box) { return Overlap(box, face.box) > kSameFace; };
  return std::ranges::any_of(covered, same) || LiesOnShown(face.box, frame) ||
         (face.track != TrackId{} && std::ranges::count(frame.faces, face.track, &Face::track) > 0);
}

std::vector<cv::Rect> CoverPlan::ShownIn(const Seen& frame) const {
  std::vector<cv::Rect> shown;
  for (const Face& face : frame.faces) {
    if (IsShown(face, frame.time_s)) shown.push_back(cv::Rect(face.box) & frame.bounds);
  }
  return shown;
}

FrameCovers CoverPlan::CoversAt(std::size_t frame) const {
  const Seen& now = frames_.at(frame);
  std::vector<cv::Rect2f> covered;
  FrameCovers covers{{}, ShownIn(now), {}};
  // The nearest frames in time come first, so that a face has one cover, where it is.
  const auto take = [&](std::size_t index) {
    if (index >= frames_.size()) return false;
    const Seen& other = frames_[index];
    const double age_s = std::abs(other.time_s - now.time_s);
    if (other.shot != now.shot || age_s > kCoverReachS) return false;
    for (const Face& face : other.faces) {
      if (age_s > CoverReachOf(face.doubtful) || !NeedsCover(face, other)) continue;
      if (index != frame && IsAccountedFor(face, now, covered)) continue;
      covered.push_back(face.box);
      if (const cv::Rect area = CoverFor(face.box, age_s, now.bounds); !area.empty())
        covers.hidden.push_back(area);
      if (!face.doubtful) covers.others.push_back(SquareAround(face.box, 1.1F) & now.bounds);
    }
    return true;
  };
  take(frame);
  for (std::size_t step = 1;; ++step) {
    const bool later = take(frame + step);
    const bool earlier = take(frame - step);  // Before the first, it wraps round past the last.
    if (!later && !earlier) return covers;
  }
}

}  // namespace facetally
