#pragma once

#include <map>
#include <vector>

#include "workspace/workspace.h"

// What the user should look at next, among the faces that were seen. Nothing here changes a name.
namespace facetally {

// The sightings of a person or, if that is 0, of a group.
struct FaceOwner {
  PersonId person = 0;
  GroupId group = 0;
};

struct ReviewedFace {
  TrackPlace place;
  double distance = 0;    // To the person's usual face, or to the middle of the group.
  bool doubtful = false;  // It is too far for a name, and the user has not confirmed it.
  bool confirmed = false;
};

// Of those tracks that the same pack embedded as the last.
std::vector<Embedding> EmbeddingsOfOnePack(const std::vector<TrackFace>& faces);

// The mean of a person's samples, without the enrollments that are unlike all that came before
// them, so that a wrong one does not vouch for itself. Empty if they have no samples.
Embedding UsualFace(const Gallery& gallery, PersonId person, const Comparison& comparison);

// The least sure first, and the confirmed ones last.
std::vector<ReviewedFace> ReviewFaces(Workspace& workspace, const FaceOwner& owner);

// Those of them that may share the mistake of the `corrected` sightings: they are unconfirmed, and
// more like one of those than like their owner.
std::vector<ReviewedFace> FacesLike(Workspace& workspace, const FaceOwner& owner,
                                    const std::vector<SightingId>& corrected);

// A group that may be somebody who is enrolled.
struct Suggestion {
  Group group;
  Match match;
};
inline constexpr int kTracksOfSuggestion = 3;  // It goes by that many of the group's longest.

// The likeliest first, of one person or, for 0, of anyone. It looks at the most seen groups that
// are not hidden. Nobody is suggested for a group that was rejected as them or seen beside them.
std::vector<Suggestion> Suggest(Workspace& workspace, PersonId person);

std::map<PersonId, Appearances> CountAppearances(Workspace& workspace);

}  // namespace facetally
