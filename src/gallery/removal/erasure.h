#pragma once

#include "workspace/workspace.h"

namespace facetally {

// Erases all that is one person's besides their samples, and nothing else. What is theirs is
// decided by the rule that gives names.
class Erasure {
 public:
  // Before the transaction. It brings the names up to date, and loads what it may need. Nothing
  // that fails here stands in a removal's way.
  Erasure(Workspace& workspace, const Monitor& monitor);

  // Inside it, while the person is still in the gallery.
  Removal Apply(Gallery& gallery, PersonId person) const;

 private:
  Workspace& workspace_;
  const Monitor& monitor_;
  std::optional<DistanceScale> distances_;  // Of the gallery's pack.
  const FaceModels* models_ = nullptr;      // If there are scenes.
};

}  // namespace facetally
