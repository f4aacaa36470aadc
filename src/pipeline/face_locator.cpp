#include "pipeline/face_locator.h"

#include "face/search.h"
#include "pipeline/isolated_for.h"

namespace facetally {
namespace {

constexpr float kMinCandidateScore = 0.6F;
constexpr float kUnmovedLikeness = 0.96F;  // A shift of about 3% of the face falls below this.
constexpr double kMaxUnmovedS = 0.5;

std::vector<std::optional<Detection>> SearchAround(const Detector& detector, const Picture& picture,
                                                   const std::vector<cv::Rect2f>& boxes) {
  std::vector<std::optional<Detection>> faces(boxes.size());
  IsolatedFor(boxes.size(),
              [&](std::size_t i) { faces[i] = SearchNear(detector, picture, boxes[i]); });
  return faces;
}

}  // namespace

// Leaves only the anchors of the faces that have not moved.
std::vector<Detection> FaceLocator::LocateKnown(const Frame& frame, bool cut) {
  const double time_s = frame.moment.time_s;
  std::erase_if(anchors_, [&](const auto& entry) {
    const Anchor& anchor = entry.second;
    return cut || time_s - anchor.time_s > kMaxUnmovedS ||
           anchor.look.Likeness({frame.picture, anchor.face.box}) < kUnmovedLikeness;
  });
  std::vector<Detection> faces;
  std::vector<cv::Rect2f> boxes;
  for (const auto& [track, box] : tracker_.Expected(time_s)) {
    if (const auto anchor = anchors_.find(track); anchor != anchors_.end()) {
      faces.push_back(anchor->second.face);
    } else {
      boxes.push_back(box);
    }
  }
  for (const std::optional<Detection>& face : SearchAround(detector_, frame.picture, boxes)) {
    if (face) faces.push_back(*face);
  }
  return faces;
}

// A new face gets a window too. That is a second opinion, and gives a box like its later ones.
std::vector<Detection> FaceLocator::ConfirmNew(const Picture& picture,
                                               const std::vector<Detection>& found,
                                               const std::vector<Detection>& known) const {
  std::vector<cv::Rect2f> boxes;
  std::vector<float> scores;
  for (const Detection& candidate : found) {
    if (candidate.score < kMinCandidateScore || FaceAt(known, candidate.box)) continue;
    boxes.push_back(candidate.box);
    scores.push_back(candidate.score);
  }
  const std::vector<std::optional<Detection>> second = SearchAround(detector_, picture, boxes);
  std::vector<Detection> confirmed;
  for (std::size_t i = 0; i < second.size(); ++i) {
    if (std::optional<Detection> face = second[i]) {
      face->score = (face->score + scores[i]) / 2;
      confirmed.push_back(*face);
    }
  }
  return confirmed;
}

std::vector<TrackedFace> FaceLocator::Follow(const Frame& frame,
                                             const std::vector<Detection>& found, bool cut) {
  std::vector<Detection> faces = LocateKnown(frame, cut);
  std::ranges::move(ConfirmNew(frame.picture, found, faces), std::back_inserter(faces));
  std::vector<TrackedFace> tracks = tracker_.Update(frame, SuppressOverlaps(std::move(faces)), cut);

  std::map<BoxTrackId, Anchor> anchors;
  for (const TrackedFace& track : tracks) {
    if (!track.detected()) continue;
    const auto old = anchors_.find(track.id);
    const bool unmoved = old != anchors_.end() && old->second.face.box == track.face.box;
    anchors[track.id] = unmoved ? old->second : Anchor{track.face, track.look, frame.moment.time_s};
  }
  anchors_ = std::move(anchors);
  return tracks;
}

}  // namespace facetally
