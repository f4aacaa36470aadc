#include "home/visit_tracker.h"

#include <mutex>

#include "core/limits.h"
#include "media/jpeg.h"
#include "recognition/nearest.h"
#include "redact/paint.h"

namespace facetally {
namespace {

constexpr std::size_t kTracksRemembered = 64;
constexpr std::size_t kFacesOfVisit = 16;
constexpr double kNearMissPatience = 3;  // A face that is close to a name gets longer to earn it.
constexpr double kScenePx = 800;
constexpr int kSceneQuality = 75;

// The time in microseconds, so that a restart does not give it again. In a shared gallery, its last
// three digits are the process's number.
VisitId NewVisitId(std::optional<int> process) {
  static std::mutex mutex;
  static VisitId last = 0;
  const VisitId now = std::chrono::floor<std::chrono::microseconds>(
                          std::chrono::system_clock::now().time_since_epoch())
                          .count();
  const std::scoped_lock lock(mutex);
  last = std::max(last + 1, now);
  if (process) last += (*process - last % kProcessNumbers + kProcessNumbers) % kProcessNumbers;
  return last;
}

std::string SceneOf(const FrameResult& result) {
  const Picture picture = result.covers.hidden.empty()
                              ? result.frame.picture
                              : Picture(Covered(result.frame.picture, result.covers));
  const cv::Size2d size = picture.size();
  const double scale = std::min(1.0, kScenePx / std::max(size.width, size.height));
  return EncodeJpeg(
      picture.Crop(picture.bounds(), {cvCeil(size.width * scale), cvCeil(size.height * scale)},
                   Interpolation::kSmooth),
      kSceneQuality);
}

void TakePictures(Visit& visit, const cv::Mat& crop, const FrameResult& result) {
  visit.face = std::make_shared<std::string>(EncodeJpeg(crop));
  visit.scene = std::make_shared<std::string>(SceneOf(result));
}

}  // namespace

void VisitTracker::Update(const FrameResult& result) {
  Wait(result.frame.moment);
  still_.Update(result);
  for (const FaceResult& face : result.faces) {
    Track& track = tracks_.try_emplace(face.track, Track{now_s_}).first->second;
    if (IsHidden(result, face)) {
      track.crop.release();
      track.quality = -1;
    } else if (!face.crop.empty() && face.quality.score > track.quality) {
      track.crop = ShownCrop(result, face);
      track.quality = face.quality.score;
    }
    if (still_.IsMoving(face.track)) Place(face, track, result);
  }
  std::size_t kept = tracks_.size();
  std::erase_if(tracks_, [&](const auto& entry) {  // The oldest come first.
    return std::ranges::count(result.faces, entry.first, &FaceResult::track) == 0 &&
           kept-- > kTracksRemembered;
  });
}

void VisitTracker::Place(const FaceResult& face, Track& track, const FrameResult& result) {
  const Decision& decision = face.decision;
  // Or the gallery has changed, and this is no longer who they were taken for.
  if (track.stay &&
      (track.stay->over || (decision.state != State::kPending && track.stay->visit.person != 0 &&
                            track.stay->visit.person != decision.person())))
    track.stay.reset();
  decision.person() != 0 ? PlaceNamed(face, track, result) : PlaceUnnamed(face, track, result);
  if (!track.stay) return;
  Stay& stay = *track.stay;
  stay.seen_s = now_s_;
  stay.visit.last_seen =
      stay.visit.arrived + std::chrono::duration_cast<ClockTime::duration>(
                               std::chrono::duration<double>(now_s_ - stay.arrived_s));
  if (face.centre) stay.faces[face.track] = face.centre;
  if (stay.faces.size() > kFacesOfVisit) stay.faces.erase(stay.faces.begin());
}

void VisitTracker::PlaceNamed(const FaceResult& face, Track& track, const FrameResult& result) {
  const PersonId person = face.decision.person();
  if (track.stay && track.stay->visit.person == person) return;
  const auto own =
      std::ranges::find(stays_, person, [](const auto& stay) { return stay->visit.person; });
  const std::shared_ptr<Stay> theirs = own == stays_.end() ? nullptr : *own;
  const std::shared_ptr<Stay> stranger =
      track.stay ? track.stay : Resembled(face, result, /*named=*/false);
  if (!stranger && !theirs) return Arrive(face, track, result);
  track.stay = theirs ? theirs : stranger;
  if (!stranger) return;
  stranger->visit.person = person;
  stranger->visit.name = face.decision.name().value_or("");
  // They may have been shown as a stranger, and be hidden now that they are known.
  if (IsHidden(result, face)) TakePictures(stranger->visit, ShownCrop(result, face), result);
  stranger->over = theirs != nullptr;
  if (theirs) std::erase(stays_, stranger);
  Tell(VisitEventKind::kCorrected, *stranger, theirs ? theirs->visit.id : 0);
}

void VisitTracker::PlaceUnnamed(const FaceResult& face, Track& track, const FrameResult& result) {
  if (!track.stay) track.stay = Resembled(face, result, /*named=*/false);
  const double patience_s = options_.stranger_after_s *
                            (face.identity == IdentityState::kNearMiss ? kNearMissPatience : 1);
  if (track.stay || face.decision.state != State::kUnknown || now_s_ - track.first_s < patience_s)
    return;
  // Perhaps somebody who is here, seen badly. That gets them no name, but raises no alarm either.
  if (!Resembled(face, result, /*named=*/true)) Arrive(face, track, result);
}

std::shared_ptr<VisitTracker::Stay> VisitTracker::Resembled(const FaceResult& face,
                                                            const FrameResult& result,
                                                            bool named) const {
  const auto* nearest = NearestWithin(
      stays_, comparison_.Within(Certainty::kName), [&](const std::shared_ptr<Stay>& stay) {
        const auto has_it = [&](const FaceResult& other) {
          return other.track != face.track && stay->faces.contains(other.track);
        };
        double least = kRuledOut;
        if (!face.centre || (stay->visit.person != 0) != named ||
            std::ranges::any_of(result.faces, has_it))
          return least;
        for (const auto& [id, earlier] : stay->faces) {
          if (id != face.track)
            least = std::min<double>(least, comparison_.Distance(*face.centre, *earlier));
        }
        return least;
      });
  return nearest != nullptr ? *nearest : nullptr;
}

void VisitTracker::Arrive(const FaceResult& face, Track& track, const FrameResult& result) {
  Visit visit{NewVisitId(process_),
              source_,
              face.decision.person(),
              face.decision.name().value_or(""),
              now_,
              now_};
  TakePictures(visit, track.crop.empty() ? ShownCrop(result, face) : track.crop, result);
  track.stay = stays_.emplace_back(std::make_shared<Stay>(Stay{visit, now_s_, now_s_}));
  Tell(VisitEventKind::kArrived, *track.stay);
}

void VisitTracker::Tell(VisitEventKind kind, const Stay& stay, VisitId merged_into) const {
  announce_({kind, now_, stay.visit, merged_into});
}

void VisitTracker::Wait(const Moment& moment) {
  now_s_ = moment.time_s;
  now_ = moment.at.value_or(std::chrono::system_clock::now());
  for (const std::shared_ptr<Stay>& stay : std::vector(stays_)) {
    if (now_s_ - stay->seen_s <= options_.gap_s) continue;
    stay->over = true;
    std::erase(stays_, stay);
    Tell(VisitEventKind::kDeparted, *stay);
  }
}

void VisitTracker::Close() { Wait({0, std::numeric_limits<double>::infinity(), std::nullopt}); }

std::vector<Visit> VisitTracker::Present() const {
  std::vector<Visit> visits;
  visits.reserve(stays_.size());
  for (const std::shared_ptr<Stay>& stay : stays_) visits.push_back(stay->visit);
  return visits;
}

std::optional<Visit> VisitTracker::VisitOf(TrackId track) const {
  const auto found = tracks_.find(track);
  return found != tracks_.end() && found->second.stay ? std::optional(found->second.stay->visit)
                                                      : std::nullopt;
}

}  // namespace facetally
