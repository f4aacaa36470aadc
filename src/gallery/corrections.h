#pragma once

#include <string>

#include "gallery/enroll/enroll.h"
#include "gallery/if_harmful.h"
#include "gallery/undo.h"
#include "history/recent_tracks.h"

// What the user says about faces that were seen. Each is one transaction.
namespace facetally {

struct Correction {
  Enrolled enrolled;  // By a naming.
  Undo undo;
};

// A face that is very like a person cannot be rejected as them without their own face losing its
// name too. That is one harm in these. The other is to enroll faces that are unlike the person.

// Enrolls the faces under the name, and corrects their sightings. A face that was taken for
// somebody else is rejected as them. Naming an unknown sighting names all of its group.
Correction NameTrack(Workspace& workspace, const TrackRecord& track, const std::string& name,
                     IfHarmful if_harmful);
Correction NameSighting(Workspace& workspace, SightingId sighting, const std::string& name,
                        IfHarmful if_harmful);

// The same for just those sightings, and not their groups; for one that has the name already, it
// confirms that. Somebody who is enrolled gains only the faces that are good and new.
Correction NameSightings(Workspace& workspace, const std::vector<SightingId>& sightings,
                         const std::string& name, IfHarmful if_harmful);

// Enrolls the best and most varied faces of a group, and gives all its tracks the name.
Correction NameGroup(Workspace& workspace, GroupId group, const std::string& name,
                     IfHarmful if_harmful = IfHarmful::kProceed);
// The answer yes to a Suggestion. The person gains only the faces that are good and new.
Correction ConfirmGroup(Workspace& workspace, GroupId group, PersonId person);

// From now on this face is not the person it was taken for. Whatever of them was enrolled from this
// very track is taken back, and if that was all, so is the person.
Correction RejectTrack(Workspace& workspace, const TrackRecord& track, IfHarmful if_harmful);
Correction RejectSightings(Workspace& workspace, const std::vector<SightingId>& sightings,
                           IfHarmful if_harmful);
// The answer no to a Suggestion.
Correction RejectGroup(Workspace& workspace, GroupId group, PersonId person, IfHarmful if_harmful);

}  // namespace facetally
