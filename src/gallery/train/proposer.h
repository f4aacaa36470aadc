#pragma once

#include <optional>
#include <vector>

#include "elm/elm_classifier.h"
#include "store/gallery.h"

namespace facetally {

// A gallery's embeddings with a class for each person who has any, in order of id.
struct GalleryClasses {
  explicit GalleryClasses(const Gallery& gallery);

  elm::Labelled data;
  std::vector<PersonId> people;  // By class.
  std::vector<int> groups;       // By row: one number for all that came from one file or session.
};

// Fits the gallery's GELML21 classifier on everyone; without options, erases it. Call inside
// Gallery::Write.
void FitProposer(Gallery& gallery, const std::optional<elm::ElmOptions>& options);

}  // namespace facetally
