#include "redact/corrected_faces.h"

#include "pipeline/files/same_tracks.h"

namespace facetally {
namespace {

constexpr double kSameFrameS = 0.002;
constexpr float kSameBoxOverlap = 0.5F;

// Who the user says that a track is.
struct Said {
  PersonId person = 0;  // 0 for a rejection, which the vote has from the gallery already.
  bool confirmed = false;
  bool contradicted = false;  // They said something else of another part of it.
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

std::map<TrackId, Said> SaidOfTracks(const Gallery& gallery, const FaceModels& models,
                                     const StoredFile& file, std::span<const CoverTrack> followed,
                                     std::span<const WholeTrack> faces) {
  const Sightings sightings = gallery.sightings();
  std::vector<TrackPlace> places;
  std::map<SightingId, Said> stored;
  std::map<SightingId, FollowedAt> at;
  for (const TrackPlace& place : gallery.index().PlacesCorrectedIn(file.id)) {
    const std::optional<Sighting> sighting = sightings.Find(place.track);
    if (!sighting || !sighting->corrected) continue;
    places.push_back(place);
    stored[place.track] = {sighting->person, sighting->confirmed};
    if (file.clock_checked) at[place.track] = FindFollowedAt(followed, place);
  }

  std::map<TrackId, Said> said;
  const auto note = [&](const WholeTrack& face, Said more) {
    Said& all = said.try_emplace(face.id, more).first->second;
    all.confirmed = all.confirmed || more.confirmed;
    all.contradicted = all.contradicted || all.person != more.person;
  };
  const auto is_at = [&](const WholeTrack& face, const TrackPlace& place) {
    return at[place.track].track == face.id && place.best_s <= face.end_s;
  };
  for (const auto& [track, same] :
       FindSameTracks(sightings, places, {faces, models, file, is_at, /*one_each=*/false})) {
    for (const std::size_t i : same) note(faces[i], stored[track]);
  }
  for (const TrackPlace& place : places) {
    for (const WholeTrack& face : faces) {
      if (IsPartOf(face, place, at[place.track].followed)) note(face, {stored[place.track].person});
    }
  }
  return said;
}

}  // namespace

TrackDecisions WithCorrections(TrackDecisions decisions, const Gallery& gallery,
                               const FaceModels& models, const std::string& fingerprint,
                               std::span<const CoverTrack> followed,
                               std::span<const WholeTrack> faces) {
  const std::optional<StoredFile> file = gallery.files().WithContent(fingerprint);
  if (!file) return decisions;
  for (const auto& [track, said] : SaidOfTracks(gallery, models, *file, followed, faces)) {
    Decision& decision = decisions[track].decision;
    if (said.contradicted) {
      decision.state = State::kPending;
    } else if (said.person != 0 && (said.confirmed || decision.person() != said.person)) {
      decision = {
          .state = State::kKnown,
          .nearest = Match{said.person, gallery.FindById(said.person).value_or(Person()).name},
          .certainty = said.confirmed ? Certainty::kSure : Certainty::kName};
    }
  }
  return decisions;
}

}  // namespace facetally
