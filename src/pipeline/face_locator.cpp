#include "pipeline/face_locator.h"

#include <algorithm>
#include <iterator>

#include "face/tilt.h"
#include "util/isolated_for.h"

namespace facetally {
namespace {

// A face that is small in the search scores low there, so its window may count for nearly all.
constexpr float kWindowAloneCost = 0.05F;

constexpr float kUnmovedLikeness = 0.96F;  // A shift of about 3% of the face falls below this.
constexpr double kMaxUnmovedS = 0.5;
constexpr float kCarriedLikeness = 0.9F;
constexpr double kMaxCarriedS = 0.25;

constexpr double kPaletteEveryS = 0.11;
constexpr double kSeekLostEveryS = 0.09;  // Once it has been lost for as long.
constexpr double kStraightenEveryS = 0.6;
constexpr double kStraightenWeakEveryS = 0.2;
constexpr float kWeakScore = 0.75F;

}  // namespace

std::optional<Detection> FaceLocator::Carry(const Anchor& anchor, const Frame& frame,
                                            const Detection& expected) {
  const double age_s = frame.moment.time_s - anchor.time_s;
  const TrackedFace& seen = anchor.seen.tracked;
  const auto likeness = [&](const Detection& face) {
    return seen.look.Likeness({frame.picture, face.box});
  };
  if (age_s <= kMaxUnmovedS && likeness(seen.face) >= kUnmovedLikeness) return seen.face;
  if (age_s > kMaxCarriedS) return std::nullopt;
  const Detection moved = Shifted(expected, seen.look.ShiftIn(frame.picture, expected.box));
  return likeness(moved) >= kCarriedLikeness ? std::optional(moved) : std::nullopt;
}

std::optional<Detection> FaceLocator::Seek(Anchor& anchor, const Frame& frame,
                                           const Detection& expected, bool cut) const {
  const double time_s = anchor.sought_s = frame.moment.time_s;
  const std::optional<Detection> face =
      SearchNear(detector_, frame.picture, expected.box, expected.tilt);
  if (!face || (face->score >= kPlainScore && face->tilt == 0)) return face;
  const double every_s = face->score < kWeakScore ? kStraightenWeakEveryS : kStraightenEveryS;
  if (!cut && time_s - anchor.straightened_s < every_s) return face;
  anchor.straightened_s = time_s;
  return Straightened(detector_, frame.picture, *face);
}

std::vector<Detection> FaceLocator::LocateKnown(const Frame& frame, bool cut) {
  const double time_s = frame.moment.time_s;
  std::vector<Detection> faces;
  std::vector<std::pair<Anchor*, Detection>> sought;
  for (const auto& [track, expected] : tracker_.Expected(time_s)) {
    Anchor& anchor = anchors_.at(track);
    const std::optional<Detection> carried = !options_.exhaustive && !cut && !expected.lost_at_cut
                                                 ? Carry(anchor, frame, expected.face)
                                                 : std::nullopt;
    anchor.carried = carried ? carried->box : cv::Rect2f();
    if (carried) {
      faces.push_back(*carried);
    } else if (!expected.lost_at_cut && (expected.unseen_s < kSeekLostEveryS ||
                                         time_s - anchor.sought_s >= kSeekLostEveryS)) {
      sought.emplace_back(&anchor, expected.face);
    }
  }
  std::vector<std::optional<Detection>> found(sought.size());
  IsolatedFor(sought.size(), [&](std::size_t i) {
    found[i] = Seek(*sought[i].first, frame, sought[i].second, cut);
  });
  for (const std::optional<Detection>& face : found) {
    if (face) faces.push_back(*face);
  }
  return faces;
}

// A new face gets a window too. That is a second opinion, and gives a box like its later ones.
std::vector<Detection> FaceLocator::ConfirmNew(const Picture& picture,
                                               const std::vector<Detection>& found,
                                               const std::vector<Detection>& known) const {
  std::vector<Detection> faces;
  std::ranges::copy_if(found, std::back_inserter(faces),
                       [&](const Detection& candidate) { return !FaceAt(known, candidate.box); });
  IsolatedFor(faces.size(), [&](std::size_t i) {
    Detection& face = faces[i];
    const float first_score = face.score;
    const std::optional<Detection> second = SearchNear(detector_, picture, face.box, face.tilt);
    // The search may see a large head that leans too far for the window.
    face.score = 0;
    if (second || first_score >= kWeakScore)
      face = Straightened(detector_, picture, second.value_or(face));
    if (face.score > 0)
      face.score = std::max((face.score + first_score) / 2, face.score - kWindowAloneCost);
  });
  std::erase_if(faces, [](const Detection& face) { return face.score == 0; });
  return faces;
}

std::vector<Observation> FaceLocator::Follow(const Frame& frame,
                                             const std::vector<Detection>& found, bool cut) {
  std::vector<Detection> faces = LocateKnown(frame, cut);
  // After a cut, an old track's window may glimpse a new face too weakly to start a track on it.
  std::ranges::move(ConfirmNew(frame.picture, found, cut ? std::vector<Detection>() : faces),
                    std::back_inserter(faces));

  const double time_s = frame.moment.time_s;
  std::vector<Observation> observations;
  std::map<BoxTrackId, Anchor> anchors;
  for (TrackedFace& track : tracker_.Update(frame, SuppressOverlaps(std::move(faces)), cut)) {
    const auto old = anchors_.find(track.id);
    Anchor& anchor = anchors[track.id] =
        old != anchors_.end() ? std::move(old->second) : Anchor{.straightened_s = time_s};
    if (track.detected() && anchor.carried != track.face.box) {
      anchor.seen = {track, Assess(frame.picture, track.face, options_.quality),
                     Palette(frame.picture, track.face.box)};
      anchor.time_s = anchor.palette_s = time_s;
    } else if (track.detected() && time_s - anchor.palette_s >= kPaletteEveryS) {
      anchor.seen.palette = {frame.picture, track.face.box};
      anchor.palette_s = time_s;
    }
    observations.push_back({std::move(track), anchor.seen.quality, anchor.seen.palette});
  }
  anchors_ = std::move(anchors);
  return observations;
}

}  // namespace facetally
