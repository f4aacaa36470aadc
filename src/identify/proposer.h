#pragma once

#include <optional>
#include <vector>

#include "elm/elm_classifier.h"
#include "gallery/gallery.h"

namespace facetally {

// A gallery's features with a class for each person who has any, in order of id.
struct GalleryClasses {
  explicit GalleryClasses(const Gallery& gallery);

  elm::Labelled data;
  std::vector<PersonId> people;  // By class.
  std::vector<int> groups;       // By row: one number for all that came from one file or session.
};

// A gallery's GELML21 classifier. It is closed-set: it proposes somebody for every face. Its
// classes are the people who have a model, in order of id.
std::optional<elm::ElmClassifier> LoadProposer(const Gallery& gallery);

// Fits it on everyone; without options, erases it. Call inside Gallery::Write.
void FitProposer(Gallery& gallery, const std::optional<elm::ElmOptions>& options);

}  // namespace facetally
