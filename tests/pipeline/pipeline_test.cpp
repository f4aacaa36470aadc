#include "pipeline/pipeline.h"

#include <doctest/doctest.h>

#include <atomic>
#include <numeric>

#include "core/error.h"
#include "support/made_up_people.h"

namespace facetally {
namespace {

// Blank frames; after the last it fails, ends, or like an idle camera blocks until it is closed.
class BlankSource : public Source {
 public:
  enum class Ending : std::uint8_t { kEnd, kFail, kBlock };

  BlankSource(int frames, Ending ending) : frames_(frames), ending_(ending) {}

  std::optional<Frame> Read() override {
    if (next_ < frames_ && !closed_) {
      const int index = next_++;
      return Frame{{index, index / 25.0, std::nullopt}, Picture(cv::Mat::zeros(64, 64, CV_8UC3))};
    }
    if (ending_ == Ending::kFail) throw Error("the source failed");
    if (ending_ == Ending::kBlock) closed_.wait(false);
    return std::nullopt;
  }
  void Close() override {
    closed_ = true;
    closed_.notify_all();
  }
  SourceInfo info() const override { return {}; }

 private:
  int frames_;
  Ending ending_;
  int next_ = 0;
  std::atomic<bool> closed_ = false;
};

struct Recorder : Sink {
  void OnFrame(const FrameResult& result) override {
    if (result.frame.moment.frame == fail_at) throw Error("the sink failed");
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
  RunPipeline(source, FaceModels(Pack(kClassicPack)), RecogniserSlot(test::RecogniserOf(0)),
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
