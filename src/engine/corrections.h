#pragma once

#include <string>

#include "engine/enroll.h"
#include "sinks/recent_tracks.h"

// What the user says about faces that were seen. Each is one transaction.
namespace facetally {

// Enrolls the faces under the name, and corrects their sightings. A face that was taken for
// somebody else is rejected as them. Naming an unknown sighting names all of its group.
Enrolled NameTrack(Workspace& workspace, const TrackRecord& track, const std::string& name);
Enrolled NameSighting(Workspace& workspace, SightingId sighting, const std::string& name);

// From now on this face is not the person it was taken for. Whatever of them was enrolled from this
// very track is taken back, and if that was all, so is the person.
void RejectTrack(Workspace& workspace, const TrackRecord& track);
void RejectSighting(Workspace& workspace, SightingId sighting);

}  // namespace facetally
