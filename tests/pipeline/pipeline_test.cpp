#include "pipeline/pipeline.h"

#include <doctest/doctest.h>

#include <numeric>

#include "support/blank_source.h"
#include "support/made_up_people.h"
#include "util/error.h"

namespace facetally {
namespace {

using test::BlankSource;

struct Recorder : Sink {
  void OnFrame(const FrameResult& result) override {
    if (result.frame.moment.frame == fail_at) throw BadInput("the sink failed");
    frames.push_back(result.frame.moment.frame);
  }
  void Finish() override { finished = true; }

  std::vector<std::int64_t> frames;
  std::int64_t fail_at = -1;
  bool finished = false;
};

void RunBlank(int frames, BlankSource::Ending ending, const std::vector<Sink*>& sinks) {
  BlankSource source(frames, ending);
  PipelineOptions options;
  options.threads = 2;
  RunPipeline(source, FaceModels(Pack(kFallbackPack)), RecogniserSlot(test::RecogniserOf(0)),
              options, sinks);
}

}  // namespace

TEST_CASE("every frame reaches the sinks in order, even if the source then fails") {
  std::vector<std::int64_t> expected(50);
  std::iota(expected.begin(), expected.end(), 0);
  Recorder sink;
  SUBCASE("ends") { RunBlank(50, BlankSource::Ending::kEnd, {&sink}); }
  SUBCASE("fails") {
    CHECK_THROWS_WITH(RunBlank(50, BlankSource::Ending::kFail, {&sink}), "the source failed");
  }
  CHECK(sink.frames == expected);
  CHECK(sink.finished);
}

TEST_CASE("a failing sink wakes a blocked source, and the other sinks are finished") {
  Recorder failing;
  Recorder other;
  failing.fail_at = 4;
  CHECK_THROWS_WITH(RunBlank(5, BlankSource::Ending::kBlock, {&failing, &other}),
                    "the sink failed");
  CHECK(other.frames.size() == 5);
  CHECK(other.finished);
}

}  // namespace facetally
