#include "redact/corrected_faces.h"

#include "pipeline/files/same_tracks.h"

namespace facetally {
namespace {

constexpr double kSameFrameS = 0.002;
constexpr float kSameBoxOverlap = 0.5F;

// What the user said of one stored track, and how that bears on one of the pipeline's.
struct Said {
  PersonId person = 0;     // 0 for a rejection,
  PersonId taken_for = 0;  // as this person. It is 0 if that is not known.
  bool confirmed = false;
  bool seen = false;  // The pipeline's track is surely the face that they were shown.
};

// What is followed through a stored track's box.
struct FollowedAt {
  const CoverTrack* followed = nullptr;
  TrackId track{};
};

FollowedAt FindFollowedAt(std::span<const CoverTrack> followed, const TrackPlace& place) {
  FollowedAt found;
  float best = kSameBoxOverlap;
  for (const CoverTrack& one : followed) {
    const auto step =
        std::ranges::lower_bound(one.steps, place.best_s - kSameFrameS, {}, &CoverStep::time_s);
    if (step == one.steps.end() || step->time_s > place.best_s + kSameFrameS) continue;
    const float overlap = Overlap(step->face.box, place.box);
    if (overlap <= best) continue;
    best = overlap;
    found = {&one, step->track};
  }
  return found;
}

// The pipeline may cut into several tracks what the index has as one, and a part of it need not
// look like the rest.
bool IsPartOf(const WholeTrack& face, const TrackPlace& place, const CoverTrack* followed) {
  return followed != nullptr && face.middle_s >= place.time_s &&
         face.middle_s <= place.time_s + place.length_s &&
         std::ranges::find(followed->steps, face.id, &CoverStep::track) != followed->steps.end();
}

bool IsThroughout(const SightingFace& seen, const WholeTrack& face, const Comparison& comparison) {
  return comparison.Same(seen, TemplateOf(face.faces), Certainty::kSure) &&
         std::ranges::all_of(face.faces, [&](const SightingFace& look) {
           return comparison.Same(seen, look, Certainty::kPossible);
         });
}

std::map<TrackId, std::vector<Said>> SaidOfTracks(const FoundFaces& found, const StoredFile& file,
                                                  const Gallery& gallery,
                                                  const FaceModels& models) {
  const Sightings sightings = gallery.sightings();
  std::vector<TrackPlace> places;
  std::map<SightingId, Said> stored;
  std::map<SightingId, FollowedAt> at;
  for (const TrackPlace& place : gallery.index().PlacesCorrectedIn(file.id)) {
    const std::optional<Sighting> sighting = sightings.Find(place.track);
    if (!sighting || !sighting->corrected) continue;
    places.push_back(place);
    stored[place.track] = {sighting->person, sighting->nearest.person, sighting->confirmed};
    if (file.clock_checked) at[place.track] = FindFollowedAt(found.followed, place);
  }

  const Comparison comparison(models.distances());
  std::map<TrackId, std::vector<Said>> said;
  const auto is_at = [&](const WholeTrack& face, const TrackPlace& place) {
    return at[place.track].track == face.id && place.best_s <= face.end_s;
  };
  for (const auto& [track, same] :
       FindSameTracks(sightings, places, {found.faces, models, file, is_at, /*one_each=*/false})) {
    const std::vector<SightingFace>& kept = same.stored_faces;
    for (const std::size_t i : same.later) {
      const WholeTrack& face = found.faces[i];
      said[face.id].emplace_back(stored[track]).seen =
          !kept.empty() && IsThroughout(kept.front(), face, comparison);
    }
  }
  for (const TrackPlace& place : places) {
    for (const WholeTrack& face : found.faces) {
      if (IsPartOf(face, place, at[place.track].followed))
        said[face.id].push_back(stored[place.track]);
    }
  }
  return said;
}

Decision Corrected(Decision vote, const std::vector<Said>& said, const WhoIsShown& who,
                   const Gallery& gallery) {
  const PersonId person = said.front().person;
  const auto any = [&](const auto& holds) { return std::ranges::any_of(said, holds); };
  const auto rules_out = [&](const Said& one) {
    return one.person != person || (person == 0 && vote.person() != 0 &&
                                    (one.taken_for == 0 || one.taken_for == vote.person()));
  };
  if (any(rules_out)) {
    vote.state = State::kPending;
    return vote;
  }
  if (person == 0) return vote;
  // Either of the two may cover a face, so a name that is shown overrules no other.
  const bool names_other = vote.person() != 0 && vote.person() != person;
  if (who.person(person) && (names_other || who.MayShow(vote))) return vote;

  const bool sure = any([](const Said& one) { return one.seen && one.confirmed; });
  if (!sure && vote.person() == person) return vote;
  const Match given{person, gallery.FindById(person).value_or(Person()).name};
  if (!any(&Said::seen)) return {.nearest = given, .certainty = Certainty::kPossible};
  return {.state = State::kKnown,
          .nearest = given,
          .certainty = sure ? Certainty::kSure : Certainty::kName};
}

}  // namespace

TrackDecisions WithCorrections(TrackDecisions decisions, const FoundFaces& found,
                               const WhoIsShown& who, const Gallery& gallery,
                               const FaceModels& models) {
  const std::optional<StoredFile> file = gallery.files().WithContent(found.fingerprint);
  if (!file) return decisions;
  for (const auto& [track, said] : SaidOfTracks(found, *file, gallery, models)) {
    Decision& decision = decisions[track].decision;
    decision = Corrected(decision, said, who, gallery);
  }
  return decisions;
}

}  // namespace facetally
