#pragma once

namespace facetally {

struct DelmScaleReport {
  double train_seconds = 0;
  double probe_seconds = 0;  // For one set.
  double model_mb = 0;
  double accuracy = 0;  // Percent of the probe faces; shows that the timed models work.
};

// DELM on synthetic data of the size of its paper's YouTube Celebrities test: 47 people with 3 sets
// of 160 faces, 928 features, width 40.
DelmScaleReport MeasureDelmAtPaperScale(int threads);

}  // namespace facetally
