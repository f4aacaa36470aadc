#pragma once

#include <span>
#include <vector>

#include "recognition/comparison.h"
#include "store/gallery.h"

// Adding to a person the views that a track shows of them. A track is judged against the samples
// that the user gave, and never against learnt ones, so that a person cannot drift step by step.
namespace facetally {

// Those of a track's faces that are worth adding to the person whom it was named as. None unless
// they are surely that person, and could be named as nobody else.
std::vector<Sample> ViewsToLearn(const Gallery& gallery, PersonId person,
                                 std::span<const Sample> faces, const Comparison& comparison);

// These belong inside Gallery::Write, and the models must be fitted afterwards.

// Past a person's limit, their oldest learnt views make room.
void AddLearnt(Gallery& gallery, PersonId person, std::span<const Sample> views);
// Returns how many there were.
std::int64_t DropLearnt(Gallery& gallery, PersonId person);
// Drops only the views that the person's given samples would not name.
void DropLearntUnlikeGiven(Gallery& gallery, PersonId person, const Comparison& comparison);

}  // namespace facetally
