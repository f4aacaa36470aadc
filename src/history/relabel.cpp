#include "history/relabel.h"

#include <ranges>

#include "history/grouping.h"
#include "history/stale_labels.h"

namespace facetally {
namespace {

void NoteVote(Sighting& sighting, const Decision& decision) {
  sighting.votes = decision.votes;
  sighting.samples = decision.samples;
  sighting.nearest = {};
  if (decision.nearest) sighting.nearest = {decision.nearest->person, decision.nearest->distance};
  if (sighting.runner_up.person == sighting.nearest.person) sighting.runner_up = {};
}

// A vote could not always bring a camera's name back, so only a change of the people calls for one.
// The user's threshold merely withholds the names that are beyond it.
void RelabelAtCameras(const Sightings& sightings, std::span<const MeanFace> changed,
                      const Naming& naming) {
  for (Sighting sighting : sightings.List({})) {
    if (sighting.corrected) continue;
    const PersonId before = sighting.withheld ? sighting.nearest.person : sighting.person;
    const auto concerns = [&](const MeanFace& mean) {
      return mean.person == before ||
             naming.recogniser.comparison().MayVoteFor(mean.embedding, sighting.centre);
    };
    PersonId voted = before;
    bool noted = false;
    if (IsComparable(sighting, naming) && std::ranges::any_of(changed, concerns)) {
      const Decision decision = VoteAgain(sightings, sighting, before, naming);
      voted = decision.person();
      noted = voted != before || sighting.samples == 0;
      if (noted) NoteVote(sighting, decision);
    }
    sighting.withheld =
        voted != 0 && sighting.nearest.distance > naming.threshold.value_or(kMaxDistance);
    const PersonId person = sighting.withheld ? 0 : voted;
    if (std::exchange(sighting.person, person) != person) {
      PutInGroup(sightings, sighting, naming.recogniser.comparison());
    } else if (noted) {
      sightings.Put(sighting);
    }
  }
}

void RelabelTrack(const Sightings& sightings, Sighting track, const Decision& decision) {
  // Most are near somebody by chance alone, and writing that down would take long.
  const bool near = decision.nearest && decision.nearest->distance <= decision.threshold;
  if (!near && decision.person() == 0 && track.person == 0 && track.nearest.person == 0) return;
  const PersonId before = std::exchange(track.person, decision.person());
  NoteVote(track, decision);
  track.threshold = decision.threshold;
  sightings.Put(track);
  if (track.person != before) PutInGroup(sightings, track);
}

}  // namespace

void Relabel(const Gallery& gallery, const Naming& naming) {
  const Index index = gallery.index();
  const Sightings sightings = gallery.sightings();
  const std::map<PersonId, std::string> now =
      LabelStates(gallery, naming.vote, naming.threshold, &naming.distances);
  const std::map<PersonId, std::string> before = index.Judged();
  const bool same_people = std::ranges::equal(before | std::views::keys, now | std::views::keys);
  if (!same_people || before.at(0) != now.at(0)) index.MarkOrphansNew();

  const StaleLabels stale = FindStaleLabels(gallery, naming, before, now);
  JudgeTracks(gallery, stale.tracks, naming, [&](const Sighting& track, const Decision& decision) {
    RelabelTrack(sightings, track, decision);
  });
  index.MarkJudged();
  RelabelAtCameras(sightings, stale.people, naming);
  index.SetJudged(now);
}

}  // namespace facetally
