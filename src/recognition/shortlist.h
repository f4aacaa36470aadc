#pragma once

#include <optional>
#include <vector>

#include "elm/elm_classifier.h"
#include "recognition/person_models.h"

namespace facetally {

inline constexpr int kShortlist = 32;

// Says whose models are worth asking about a face: in a GELML21 gallery the person whom that
// proposes, in a big one the people whose mean faces are nearest, and otherwise everyone.
// Immutable.
class Shortlist {
 public:
  // With `exhaustive`, no gallery counts as big. Throws elm::DamagedModel.
  Shortlist(const Gallery& gallery, const PersonModels& models, bool exhaustive);

  // Indices into the models, for an embedding as a row.
  std::vector<int> For(const elm::MatrixF& row, bool ask_proposer) const;

 private:
  int people_;
  std::optional<elm::ElmClassifier> proposer_;
  elm::MatrixF means_;  // A column a person; empty to ask everyone.
};

}  // namespace facetally
