#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "face/face_models.h"
#include "media/input/source.h"
#include "pipeline/options.h"
#include "pipeline/results.h"
#include "recognition/recogniser_slot.h"

namespace facetally {

inline constexpr std::array<std::string_view, 5> kStageNames{"read", "search", "track", "embed",
                                                             "vote"};

struct PipelineSummary {
  std::int64_t frames = 0;
  std::int64_t searches = 0;    // Frames that were searched for new faces,
  std::int64_t views = 0;       // and the parts of them that the detector looked at.
  std::int64_t embeddings = 0;  // Faces recognised.
  double seconds = 0;
  std::array<double, kStageNames.size()> stage_seconds{};  // Summed over all frames.
  std::vector<std::int64_t> missed_frames;  // By each sink, for being too slow for a live source.
};

// Frames in flight. Fixed, since results depend on it; few for a live source, where each is delay.
inline constexpr std::size_t kFileFramesInFlight = 8;
inline constexpr std::size_t kLiveFramesInFlight = 5;

// Says what to hide in each frame, in their order. Under a blur, a frame is hidden whole without
// it.
using PlanCovers = std::function<Covers(const FrameResult&)>;

// Runs FrameProcessor's stages as a TBB pipeline, until the source ends or is closed:
//
//     read -> search -> track -> embed and vote -> sinks
//     serial  parallel  ordered  ordered           a thread each
//
// A file loses no frame and gives the same results at any thread count.
// A failure closes the source, lets the frames in flight and the sinks finish, and is rethrown.
PipelineSummary RunPipeline(Source& source, const FaceModels& models,
                            const RecogniserSlot& recogniser, const PipelineOptions& options,
                            const std::vector<Sink*>& sinks, const PlanCovers& covers = nullptr);

}  // namespace facetally
