#pragma once

#include <string>

#include "gallery/if_harmful.h"
#include "gallery/people.h"

// Changing the people in a gallery. Each change is one transaction, which also covers the models
// and the sightings, and leaves no trace of what it drops.
namespace facetally {

struct PersonChange {
  Person before;
  Person after;  // With an id of 0 if they are gone; after a merge, the person who remains.
  Removal removed{};
};

PersonChange RenamePerson(Workspace& workspace, const PersonRef& who, const std::string& name);
// The harm is in merging two who look unlike.
PersonChange MergePeople(Workspace& workspace, const PersonRef& from, const PersonRef& into,
                         IfHarmful if_harmful = IfHarmful::kProceed);

// With all else that is theirs; see Erasure.
PersonChange RemovePerson(Workspace& workspace, const PersonRef& who, const Monitor& monitor);

// Takes back what was enrolled from a file, by its path or its bytes; from a folder; or under a
// label. What was learnt goes too, since it was judged by that. If nothing remains, the person
// goes. No sighting does: they only lose the name.
PersonChange RemoveSource(Workspace& workspace, const PersonRef& who, const std::string& source,
                          const Monitor& monitor);
// The same for a group that was given their name.
PersonChange RemoveGroup(Workspace& workspace, const PersonRef& who, GroupId group,
                         const Monitor& monitor);

// What a removal did, in a sentence without its full stop.
std::string RemovalText(const PersonChange& change);

// Takes back all that was learnt of one person, or of everyone. Returns how many samples that was.
std::int64_t Unlearn(Workspace& workspace, const std::optional<PersonRef>& who,
                     const Monitor& monitor);

void RemoveSample(Workspace& workspace, const PersonRef& who, SampleId sample);  // Not the last.
void RemoveRejection(Workspace& workspace, const PersonRef& who, RejectionId rejection);

}  // namespace facetally
