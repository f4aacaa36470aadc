#pragma once

#include <optional>

#include "recognition/training_settings.h"

namespace facetally {

struct TuningResult {
  TrainingOptions options;
  std::int64_t held_out = 0;  // Samples that were tested.
  // How much nearer the chosen settings bring other people. The threshold must follow by as much.
  double tighten_by = 0;
};

// Cross-validates the method's settings on the gallery's own embeddings, never splitting a file
// across folds. Nothing unless there are two people, and one of them has two files.
std::optional<TuningResult> TuneOnGallery(const Gallery& gallery, Method method,
                                          const TrainingOptions& base);

}  // namespace facetally
