#pragma once

#include <span>

#include "recognition/training_settings.h"
#include "store/gallery.h"
#include "util/monitor.h"

// Fits a gallery's models to its embeddings. They follow its TrainingSettings, and use `options`
// unless that has tuned ones. Call them inside Gallery::Write.
namespace facetally {

// The global model, and from it everyone's own, in parallel. Nothing of an earlier fit remains, so
// this also follows every removal.
void FitEveryone(Gallery& gallery, const TrainingOptions& options, const Progress& progress);

// After `people` gained samples. A small gallery is fitted afresh, as in the paper; in a big one
// only their models are, and the global model waits for `train`.
void FitAfterGrowth(Gallery& gallery, std::span<const PersonId> people,
                    const TrainingOptions& options);

}  // namespace facetally
