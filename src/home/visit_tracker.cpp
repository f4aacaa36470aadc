#include "home/visit_tracker.h"

#include "home/arrival.h"
#include "recognition/nearest.h"
#include "redact/paint.h"

namespace facetally {
namespace {

constexpr std::size_t kTracksRemembered = 64;
constexpr std::size_t kFacesOfVisit = 16;
constexpr double kNearMissPatience = 3;  // A face that may yet get a name gets longer to earn it.

}  // namespace

void VisitTracker::Update(const FrameResult& result) {
  Wait(result.frame.moment);
  still_.Update(result);
  for (const FaceResult& face : result.faces) {
    Track& track = tracks_.try_emplace(face.track, Track{now_s_}).first->second;
    NoteLook(face, track, result);
    if (still_.IsMoving(face.track)) Place(face, track, result);
  }
  std::size_t kept = tracks_.size();
  std::erase_if(tracks_, [&](const auto& entry) {  // The oldest come first.
    return std::ranges::count(result.faces, entry.first, &FaceResult::track) == 0 &&
           kept-- > kTracksRemembered;
  });
}

void VisitTracker::NoteLook(const FaceResult& face, Track& track, const FrameResult& result) const {
  const bool hidden = IsHidden(result, face);
  if (hidden) {
    track.crop.release();
    track.quality = -1;
  } else if (!face.crop.empty() && face.quality.score > track.quality) {
    track.crop = ShownCrop(result, face);
    track.quality = face.quality.score;
  }
  track.beside.clear();
  for (const FaceResult& other : result.faces) {
    if (other.track != face.track) track.beside.insert(other.track);
  }
  if (track.stay) return track.look.reset();
  const bool good = !face.embedding.empty() && face.quality.good_look();
  const bool better = good && (!track.look || face.quality.score > track.look->first.quality.score);
  // A face that is hidden now must not be shown as it was before.
  if (better || (hidden && track.look && !IsHidden(track.look->second, track.look->first)))
    track.look.emplace(face, result);
}

void VisitTracker::End(const Event& left) {
  const auto found = tracks_.find(left.track.id);
  if (found == tracks_.end()) return;
  Track& track = found->second;
  auto look = std::exchange(track.look, std::nullopt);
  if (!look || track.stay || !still_.IsMoving(left.track.id)) return;
  auto& [face, result] = *look;
  face.decision = left.track.conclusion;
  face.centre = left.track.centre;
  Wait(left.moment);
  track.first_s = -std::numeric_limits<double>::infinity();  // There is nothing more to wait for.
  track.look = look;
  Place(face, track, result);
  track.look.reset();
}

void VisitTracker::Place(const FaceResult& face, Track& track, const FrameResult& result) {
  const Decision& decision = face.decision;
  if (decision.liveness == Liveness::kPicture) return PlacePicture(face, track, result);

  // Or the gallery has changed, and this is no longer who they were taken for.
  if (track.stay &&
      (track.stay->over || (decision.state != State::kPending && track.stay->visit.person != 0 &&
                            track.stay->visit.person != decision.person())))
    track.stay.reset();
  decision.person() != 0 ? PlaceNamed(face, track, result) : PlaceUnnamed(face, track, result);
  if (!track.stay) return;
  Stay& stay = *track.stay;
  stay.seen_s = now_s_;
  if (decision.liveness == Liveness::kLive) stay.visit.liveness = Liveness::kLive;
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
      track.stay ? track.stay : Resembled(face, track, /*named=*/false);
  if (!stranger && !theirs) return Arrive(face, track, result);
  track.stay = theirs ? theirs : stranger;
  if (!stranger) return;
  NoteDecision(stranger->visit, face.decision);
  // They may have been shown as a stranger, and be hidden now that they are known.
  if (IsHidden(result, face)) TakePictures(stranger->visit, {}, face, result);
  stranger->over = theirs != nullptr;
  if (theirs) std::erase(stays_, stranger);
  Tell(VisitEventKind::kCorrected, *stranger, theirs ? theirs->visit.id : 0);
}

void VisitTracker::PlaceUnnamed(const FaceResult& face, Track& track, const FrameResult& result) {
  if (!track.stay) track.stay = Resembled(face, track, /*named=*/false);
  const bool unknown = face.decision.state == State::kUnknown;
  const bool sure = unknown && face.identity != IdentityState::kNearMiss;
  const double patience_s = options_.stranger_after_s * (sure ? 1 : kNearMissPatience);
  if (track.stay || !(unknown || track.look) || now_s_ - track.first_s < patience_s) return;
  // Perhaps somebody who is here, seen badly. That gets them no name, but raises no alarm either.
  if (!Resembled(face, track, /*named=*/true)) Arrive(face, track, result);
}

void VisitTracker::PlacePicture(const FaceResult& face, Track& track, const FrameResult& result) {
  // It may have arrived from too far away to be checked.
  const std::shared_ptr<Stay> stay = std::exchange(track.stay, nullptr);
  if (stay && !stay->over && stay->visit.liveness != Liveness::kLive &&
      std::ranges::none_of(track.beside,
                           [&](TrackId other) { return stay->faces.contains(other); }))
    Depart(stay);
  const PersonId shown = face.decision.shown ? face.decision.shown->person : 0;
  if (shown == 0 &&
      (!track.look || track.shown || now_s_ - track.first_s < options_.stranger_after_s))
    return;
  track.shown = shown != 0;
  const auto earlier =
      std::ranges::find(pictures_, shown, [](const auto& one) { return one->visit.person; });
  if (earlier != pictures_.end()) {
    (*earlier)->seen_s = now_s_;
    return;
  }
  Tell(VisitEventKind::kPicture, *pictures_.emplace_back(NewStay(face, track, result)));
}

std::shared_ptr<VisitTracker::Stay> VisitTracker::Resembled(const FaceResult& face,
                                                            const Track& track, bool named) const {
  // Being taken for somebody who is known silences an alarm, so it needs more proof.
  const double within = comparison_.Within(named ? Certainty::kVerySure : Certainty::kName);
  const auto* nearest = NearestWithin(stays_, within, [&](const std::shared_ptr<Stay>& stay) {
    const auto has_it = [&](TrackId other) { return stay->faces.contains(other); };
    double least = kRuledOut;
    if (!face.centre || (stay->visit.person != 0) != named ||
        std::ranges::any_of(track.beside, has_it))
      return least;
    for (const auto& [id, earlier] : stay->faces) {
      if (id != face.track)
        least = std::min<double>(least, comparison_.Distance(*face.centre, *earlier));
    }
    return least;
  });
  return nearest != nullptr ? *nearest : nullptr;
}

std::shared_ptr<VisitTracker::Stay> VisitTracker::NewStay(const FaceResult& face,
                                                          const Track& track,
                                                          const FrameResult& result) const {
  Visit visit = NewVisit(source_, process_, now_);
  NoteDecision(visit, face.decision);
  TakePictures(visit, track.crop, face, result);
  return std::make_shared<Stay>(Stay{std::move(visit), now_s_, now_s_});
}

void VisitTracker::Arrive(const FaceResult& face, Track& track, const FrameResult& result) {
  track.stay = stays_.emplace_back(NewStay(face, track, result));
  Tell(VisitEventKind::kArrived, *track.stay);
}

void VisitTracker::Depart(const std::shared_ptr<Stay>& stay) {
  stay->over = true;
  std::erase(stays_, stay);
  Tell(VisitEventKind::kDeparted, *stay);
}

void VisitTracker::Tell(VisitEventKind kind, const Stay& stay, VisitId merged_into) const {
  announce_({kind, now_, stay.visit, merged_into});
}

void VisitTracker::Wait(const Moment& moment) {
  now_s_ = moment.time_s;
  now_ = moment.at.value_or(std::chrono::system_clock::now());
  const auto is_over = [&](const std::shared_ptr<Stay>& stay) {
    return now_s_ - stay->seen_s > options_.gap_s;
  };
  std::erase_if(pictures_, is_over);
  for (const std::shared_ptr<Stay>& stay : std::vector(stays_)) {
    if (is_over(stay)) Depart(stay);
  }
}

void VisitTracker::Close() { Wait({0, std::numeric_limits<double>::infinity(), std::nullopt}); }

std::vector<Visit> VisitTracker::Present() const {
  std::vector<Visit> visits;
  visits.reserve(stays_.size() + pictures_.size());
  for (const std::shared_ptr<Stay>& stay : stays_) visits.push_back(stay->visit);
  for (const std::shared_ptr<Stay>& picture : pictures_) visits.push_back(picture->visit);
  return visits;
}

std::optional<Visit> VisitTracker::VisitOf(TrackId track) const {
  const auto found = tracks_.find(track);
  return found != tracks_.end() && found->second.stay ? std::optional(found->second.stay->visit)
                                                      : std::nullopt;
}

}  // namespace facetally
