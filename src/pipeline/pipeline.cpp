#include "pipeline/pipeline.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <utility>

#include "pipeline/frame_processor.h"
#include "pipeline/sink_thread.h"
#include "util/hand_over.h"
#include "util/stopwatch.h"

namespace facetally {
namespace {

constexpr std::chrono::milliseconds kSinkPatience(50);

enum Stage : std::uint8_t { kRead, kSearch, kTrack, kEmbed, kVote };

struct Token {
  FrameWork work;
  std::array<double, kStageNames.size()> seconds{};
  bool failed = false;
};

class Pipeline {
 public:
  Pipeline(Source& source, const FaceModels& models, const RecogniserSlot& recogniser,
           const PipelineOptions& options, const PlanCovers& covers)
      : source_(source),
        covers_(covers),
        threads_(options.threads),
        tokens_(source.info().live ? kLiveFramesInFlight : kFileFramesInFlight),
        processor_(models, recogniser, options, tokens_.size(), source.info().live),
        failure_([&source] { source.Close(); }) {}

  PipelineSummary Run(const std::vector<Sink*>& sinks) {
    const Stopwatch watch;
    for (Sink* sink : sinks) outputs_.emplace_back(*sink, source_.info().live, failure_);
    tbb::task_arena arena(threads_);
    // A sink that stalls is waited for here, where that holds no worker that other sources share.
    while (!ended_) {
      stages_[kRead].Give();
      if (SinksHaveRoom()) arena.execute([&] { Flow(); });
      for (const HandOver& stage : stages_) stage.Take();
    }
    const std::vector<Event> last = processor_.Close();
    for (SinkThread& output : outputs_) {
      output.Push(last, nullptr);
      output.End();
      summary_.missed_frames.push_back(output.missed_frames());
    }
    outputs_.clear();
    failure_.Rethrow();
    summary_.seconds = watch.seconds();
    return summary_;
  }

 private:
  // Until the source ends, or a sink stalls.
  void Flow() {
    const auto ordered = tbb::filter_mode::serial_in_order;
    const auto parallel = tbb::filter_mode::parallel;
    tbb::parallel_pipeline(
        tokens_.size(),
        tbb::make_filter<void, Token*>(ordered, [&](auto& flow) { return Read(flow); }) &
            Filter(parallel, kSearch, &FrameProcessor::Search) &
            Filter(ordered, kTrack, &FrameProcessor::Track) &
            tbb::make_filter<Token*, void>(ordered, [&](Token* token) {
              Enter(*token, kVote);
              Recognise(*token);
              Leave(*token, kVote);
            }));
  }

  bool SinksHaveRoom() {
    return std::ranges::all_of(
        outputs_, [](SinkThread& output) { return output.WaitForRoom(kSinkPatience); });
  }
  // Exceptions stay inside the filters: TBB would cancel, which cannot wake a blocked Read.
  template <typename Work>
  void Step(Token& token, Stage stage, const Work& work) {
    const Stopwatch watch;
    token.failed = token.failed || !failure_.Guard(work);
    token.seconds[stage] = watch.seconds();
  }

  void Enter(const Token& token, Stage stage) const {
    turns_[&token - tokens_.data()].Take();
    if (stage != kSearch) stages_[stage].Take();
  }

  void Leave(const Token& token, Stage stage) {
    stages_[stage].Give();
    turns_[&token - tokens_.data()].Give();
  }

  template <typename Method>
  tbb::filter<Token*, Token*> Filter(tbb::filter_mode mode, Stage stage, Method method) {
    return {mode, [=, this](Token* token) {
              Enter(*token, stage);
              Step(*token, stage, [&] { (processor_.*method)(token->work); });
              Leave(*token, stage);
              return token;
            }};
  }

  Token* Read(tbb::flow_control& flow) {
    stages_[kRead].Take();
    if (!SinksHaveRoom()) {
      flow.stop();
      return nullptr;
    }
    Token& token = tokens_[issued_++ % tokens_.size()];
    Enter(token, kRead);
    token = {};
    bool more = false;
    Step(token, kRead, [&] {
      std::optional<Frame> frame = source_.Read();
      if (!frame) return;
      token.work = processor_.Begin(std::move(*frame));
      more = true;
    });
    ended_ = !more;
    if (ended_) flow.stop();
    Leave(token, kRead);
    return &token;
  }

  void Recognise(Token& token) {
    Step(token, kEmbed, [&] { processor_.Embed(token.work); });
    FrameOutcome outcome;
    Step(token, kVote, [&] {
      outcome = processor_.Vote(token.work);
      if (covers_) outcome.result.covers = covers_(outcome.result);
    });
    if (token.failed) return;
    summary_.frames += outcome.result.frame.is_gap() ? 0 : 1;
    summary_.searches += token.work.plan.views.empty() ? 0 : 1;
    summary_.views += std::ssize(token.work.plan.views);
    summary_.embeddings += std::ranges::count(token.work.observations, true, &Observation::sampled);
    for (std::size_t i = 0; i < token.seconds.size(); ++i)
      summary_.stage_seconds[i] += token.seconds[i];
    const auto result = std::make_shared<const FrameResult>(std::move(outcome.result));
    for (SinkThread& output : outputs_) output.Push(outcome.events, result);
  }

  Source& source_;
  const PlanCovers& covers_;
  const int threads_;
  std::vector<Token> tokens_;  // Used in rotation.
  std::array<HandOver, std::max(kFileFramesInFlight, kLiveFramesInFlight)>
      turns_;  // Of each token.
  std::array<HandOver, kStageNames.size()> stages_;
  std::size_t issued_ = 0;
  bool ended_ = false;
  FrameProcessor processor_;
  FirstFailure failure_;
  std::deque<SinkThread> outputs_;
  PipelineSummary summary_;
};

}  // namespace

PipelineSummary RunPipeline(Source& source, const FaceModels& models,
                            const RecogniserSlot& recogniser, const PipelineOptions& options,
                            const std::vector<Sink*>& sinks, const PlanCovers& covers) {
  return Pipeline(source, models, recogniser, options, covers).Run(sinks);
}

}  // namespace facetally
