#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/progress.h"
#include "pipeline/pipeline.h"

namespace facetally {

// Who is in a photo or a clip.
struct Identities {
  std::optional<FrameResult> photo;  // Its faces, the largest first.
  std::vector<TrackSummary> tracks;  // A clip's, the longest first, with boxes cut to their frames.
  std::optional<std::string> damage;
};

// Throws if the file cannot be read, or is a live source.
Identities IdentifyFile(const std::string& file, const FaceModels& models,
                        const RecogniserSlot& recogniser, const SourceOptions& source_options,
                        const PipelineOptions& options, const std::stop_token& stop,
                        const Progress& progress);

}  // namespace facetally
