#include "redact/cover_tracker.h"

#include <map>

#include "core/limits.h"
#include "face/tilt.h"
#include "redact/hiding_search.h"
#include "util/isolated_for.h"

namespace facetally {
namespace {

// A thing is also a face if it scores kFaceScore, or is seen by both looks, in this many frames.
constexpr int kAgreementsOfFace = 3;
constexpr float kTurnedFaceScore = 0.75F;

constexpr double kSteadyingS = 0.12;
constexpr float kMostLag = 0.07F;  // Of a face's side. The cover's margin takes this up.

}  // namespace

CoverTracker::Followed* CoverTracker::UnseenAt(const cv::Rect2f& box) {
  Followed* nearest = nullptr;
  float most = kOneCover;
  for (Followed& one : followed_) {
    const float overlap = one.follower.seen() ? 0 : Overlap(one.follower.face().box, box);
    if (overlap > most) std::tie(most, nearest) = std::pair(overlap, &one);
  }
  return nearest;
}

CoverTracker::Followed& CoverTracker::Place(const Frame& frame, const Detection& face,
                                            Followed* known) {
  if (known == nullptr) return followed_.emplace_back(Followed{++begun_, {frame, face}});
  known->follower.Find(frame, face);
  return *known;
}

void CoverTracker::TakeTracked(const FrameResult& result) {
  std::vector<const FaceResult*> newcomers;
  std::map<TrackId, Followed*> before;
  for (Followed& one : followed_) before[std::exchange(one.track, {})] = &one;
  const auto take = [&](const FaceResult& face, Followed* known) {
    Followed& one = Place(result.frame, {face.box, std::nullopt, face.score, face.tilt}, known);
    one.track = face.track;
    one.is_face = true;
  };
  for (const FaceResult& face : result.faces) {
    before.contains(face.track) ? take(face, before[face.track]) : newcomers.push_back(&face);
  }
  for (const FaceResult* face : newcomers) take(*face, UnseenAt(face->box));
}

void CoverTracker::TakeFound(const Frame& frame, std::vector<Detection> found) {
  std::ranges::stable_sort(found, std::greater(), &Detection::score);
  for (const Detection& face : found) {
    const auto has_it = [&](const Followed& one) {
      const cv::Rect2f& box = one.follower.face().box;
      return one.follower.seen() &&
             (one.is_face ? IsAnotherViewOf(face, box) : Overlap(box, face.box) > kOneCover);
    };
    if (std::ssize(followed_) > kMaxCovers)
      throw BadInput("a picture has more than the limit of {} faces; crop it into parts",
                     kMaxFaces);
    if (std::ranges::none_of(followed_, has_it)) Place(frame, face, UnseenAt(face.box));
  }
}

void CoverTracker::SeekUnseen(const Frame& frame) {
  std::vector<cv::Rect2f> taken;
  std::vector<Followed*> unseen;
  for (Followed& one : followed_) {
    if (!one.follower.seen()) unseen.push_back(&one);
    if (one.follower.seen() && one.is_face) taken.push_back(one.follower.face().box);
  }
  IsolatedFor(unseen.size(), [&](std::size_t i) {
    unseen[i]->lost = !unseen[i]->follower.Seek(detector_, frame, taken);
  });
  // Two may have come upon one face. It stays with the one that is known for a face, or the older.
  std::ranges::stable_partition(unseen, &Followed::is_face);
  for (auto one = unseen.begin(); one != unseen.end(); ++one) {
    const auto has_it = [&](const Followed* other) {
      return !other->lost && other->follower.seen() == (*one)->follower.seen() &&
             Overlap(other->follower.face().box, (*one)->follower.face().box) > 2 * kOneCover;
    };
    (*one)->lost = (*one)->lost || std::any_of(unseen.begin(), one, has_it);
  }
  std::erase_if(followed_, std::mem_fn(&Followed::lost));
}

void CoverTracker::Weigh(Followed& doubtful, const Frame& frame) const {
  const Detection& face = doubtful.follower.face();
  const FaceFollower::Sign sign = doubtful.follower.sign();
  if (sign != FaceFollower::Sign::kFound && sign != FaceFollower::Sign::kSought) return;
  const float second = sign == FaceFollower::Sign::kSought
                           ? face.score
                           : LookCloser(detector_, frame.picture, face).value_or(Detection()).score;
  if (face.tilt != 0) {  // Turned every way, a hand or a coat often passes for a face.
    doubtful.is_face = face.score >= kSureScore || second >= kTurnedFaceScore;
    return;
  }
  doubtful.agreements += second > 0 || face.score >= kFaceScore ? 1 : 0;
  doubtful.is_face =
      face.score >= kSureScore || second >= kFaceScore || doubtful.agreements >= kAgreementsOfFace;
}

std::vector<CoverStep> CoverTracker::Update(const FrameResult& result,
                                            std::vector<Detection> found) {
  const Frame& frame = result.frame;
  if (frame.is_gap()) return {};
  for (Followed& one : followed_) one.lost = result.cut && !one.follower.IsStillIn(frame);
  std::erase_if(followed_, std::mem_fn(&Followed::lost));  // A flash passes for a cut too.
  for (Followed& one : followed_) one.follower.Move(frame);

  TakeTracked(result);
  found.insert(found.end(), result.found.begin(), result.found.end());
  TakeFound(frame, std::move(found));
  SeekUnseen(frame);
  IsolatedFor(followed_.size(), [&](std::size_t i) {
    if (!followed_[i].is_face) Weigh(followed_[i], frame);
  });

  std::vector<CoverStep> steps;
  steps.reserve(followed_.size());
  for (const Followed& one : followed_) {
    const auto face = std::ranges::find(result.faces, one.track, &FaceResult::track);
    steps.push_back({one.id, frame.moment.time_s, one.follower.face(), one.follower.seen(),
                     one.track, one.is_face,
                     face != result.faces.end() && face->identity == IdentityState::kUnverified});
  }
  return steps;
}

cv::Rect2f Steadied(const cv::Rect2f& face, const cv::Rect2f& neighbour, double elapsed_s) {
  const auto kept = static_cast<float>(std::exp(-std::abs(elapsed_s) / kSteadyingS));
  const float most = kMostLag * std::min(face.width, face.height);
  const auto corner = [&](cv::Point2f own, cv::Point2f other) {
    const cv::Point2f lag = (other - own) * kept;
    return own + cv::Point2f(std::clamp(lag.x, -most, most), std::clamp(lag.y, -most, most));
  };
  return {corner(face.tl(), neighbour.tl()), corner(face.br(), neighbour.br())};
}

}  // namespace facetally
