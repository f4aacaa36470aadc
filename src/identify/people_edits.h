#pragma once

#include "core/progress.h"
#include "gallery/gallery.h"
#include "identify/recipe.h"

// Changes to people that also reach the models and the sightings. Call them inside Gallery::Write,
// and Gallery::Scrub afterwards.
namespace facetally {

// Erases the person, their sightings, and the rejected faces of others that are theirs.
void ErasePerson(Gallery& gallery, PersonId person, const TrainingOptions& training,
                 const Progress& progress);

void MergePerson(Gallery& gallery, PersonId from, PersonId into, const TrainingOptions& training);

}  // namespace facetally
