#pragma once

#include "gallery/gallery.h"
#include "identify/recipe.h"

namespace facetally {

struct ImportSummary {
  std::int64_t people = 0;   // Who gained samples,
  std::int64_t samples = 0;  // and how many in all.
};

// Adds everyone in `from` to `into`, in one transaction. An empty gallery becomes a copy, with the
// same models and, where it never gave them out itself, the same ids. Otherwise people of one name
// are one person, what they have already is not added again, and the packs must be the same.
ImportSummary ImportGallery(const Gallery& from, Gallery& into, const TrainingOptions& training);

}  // namespace facetally
