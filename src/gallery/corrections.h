#pragma once

#include <string>

#include "gallery/enroll/enroll.h"
#include "gallery/undo.h"
#include "history/recent_tracks.h"

// What the user says about faces that were seen. Each is one transaction.
namespace facetally {

struct Correction {
  Enrolled enrolled;  // By a naming.
  Undo undo;
};

// A face that is very like a person cannot be rejected as them without their own face losing its
// name too. With kAsk, that throws kNeedsConsent and changes nothing.
enum class IfHarmful : std::uint8_t { kProceed, kAsk };

// Enrolls the faces under the name, and corrects their sightings. A face that was taken for
// somebody else is rejected as them. Naming an unknown sighting names all of its group.
Correction NameTrack(Workspace& workspace, const TrackRecord& track, const std::string& name,
                     IfHarmful if_harmful);
Correction NameSighting(Workspace& workspace, SightingId sighting, const std::string& name,
                        IfHarmful if_harmful);

// Enrolls the best and most varied faces of a group, and gives all its tracks the name.
Correction NameGroup(Workspace& workspace, GroupId group, const std::string& name);

// From now on this face is not the person it was taken for. Whatever of them was enrolled from this
// very track is taken back, and if that was all, so is the person.
Correction RejectTrack(Workspace& workspace, const TrackRecord& track, IfHarmful if_harmful);
Correction RejectSighting(Workspace& workspace, SightingId sighting, IfHarmful if_harmful);

}  // namespace facetally
