#include "pipeline/frame_processor.h"

#include <doctest/doctest.h>

#include "pipeline/pipeline.h"
#include "render/json_lines.h"
#include "support/made_up_people.h"

namespace facetally {
namespace {

struct Transcript : Sink {
  void OnEvent(const Event& event) override { lines.push_back(EventJson("", event)); }
  void OnFrame(const FrameResult& result) override { lines.push_back(FrameJson("", result)); }
  std::vector<std::string> lines;
};

}  // namespace

TEST_CASE("one frame at a time gives what the TBB pipeline gives") {
  const auto open = [] { return OpenSource(TEST_SAMPLES "/passenger.mp4", {.span = {0, 2}}, {}); };
  const FaceModels models{Pack(kFallbackPack)};
  const RecogniserSlot nobody(test::RecogniserOf(0));
  PipelineOptions options;
  options.threads = 4;
  Transcript piped;
  RunPipeline(*open(), models, nobody, options, {&piped});

  Transcript stepped;
  FrameProcessor processor(models, nobody, options, kFileFramesInFlight);
  for (const auto source = open(); const std::optional<Frame> frame = source->Read();) {
    const FrameOutcome outcome = processor.Process(*frame);
    for (const Event& event : outcome.events) stepped.OnEvent(event);
    stepped.OnFrame(outcome.result);
  }
  for (const Event& event : processor.Close()) stepped.OnEvent(event);
  CHECK(stepped.lines == piped.lines);
  CHECK(piped.lines.back().starts_with(R"({"event":"left")"));
}

}  // namespace facetally
