#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <stop_token>

#include "face/face_models.h"
#include "media/input/media.h"
#include "media/input/source.h"
#include "pipeline/options.h"
#include "util/monitor.h"

namespace facetally {

// What it takes to find the faces in photos and clips.
struct MediaReader {
  const FaceModels& models;
  SourceOptions source;
  PipelineOptions pipeline;
  std::stop_token stop;
};

// Gets an item's index, and a Progress for how far it has come within that item.
using BatchWork = std::function<void(std::size_t, const Progress&)>;

// Calls `work` for each item: on neighbouring photos side by side, and on each clip alone, since
// its pipeline uses every thread. `done` follows for each item, one at a time and in their order.
// `progress` counts items. An exception from any of them ends the batch.
void RunBatch(std::span<const Media> items, int threads, const Progress& progress,
              const BatchWork& work, const std::function<void(std::size_t)>& done = nullptr);

}  // namespace facetally
