#include "pipeline/pipeline.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <utility>

#include "core/stopwatch.h"
#include "face/search.h"
#include "pipeline/follower.h"
#include "pipeline/isolated_for.h"
#include "pipeline/roster.h"
#include "pipeline/sink_thread.h"
#include "track/scene_watch.h"

namespace facetally {
namespace {

// Frames in flight. Fixed, since results depend on it; few for a live source, where each is delay.
constexpr std::size_t kFileTokens = 8;
constexpr std::size_t kLiveTokens = 3;

enum Stage : std::uint8_t { kRead, kSearch, kTrack, kEmbed, kVote };

// One frame on its way. Tokens are used in rotation, so each starts with the appetites that the
// vote left in it a whole rotation earlier.
struct Token {
  Appetites appetites;
  Frame frame{};
  SceneChange change{};
  std::vector<Face> found{};
  std::vector<Observation> observations{};
  std::array<double, kStageNames.size()> seconds{};
  bool failed = false;
};

class Pipeline {
 public:
  Pipeline(Source& source, const FaceModels& models, const RecogniserSlot& recogniser,
           const PipelineOptions& options)
      : source_(source),
        models_(models),
        recogniser_(recogniser),
        options_(options),
        tokens_(source.info().live ? kLiveTokens : kFileTokens),
        scene_(options.search.interval_s),
        follower_(models.detector(), options),
        roster_(options.vote, models.distances()),
        failure_([&source] { source.Close(); }) {}

  PipelineSummary Run(const std::vector<Sink*>& sinks) {
    const Stopwatch watch;
    {
      SinkThread output(sinks, failure_);
      const auto ordered = tbb::filter_mode::serial_in_order;
      const auto parallel = tbb::filter_mode::parallel;
      tbb::task_arena(options_.threads).execute([&] {
        tbb::parallel_pipeline(
            tokens_.size(),
            tbb::make_filter<void, Token*>(ordered, [&](auto& flow) { return Read(flow); }) &
                Filter(parallel, kSearch, &Pipeline::Search) &
                Filter(ordered, kTrack, &Pipeline::Track) &
                Filter(models_.describes_serially() ? ordered : parallel, kEmbed,
                       &Pipeline::Embed) &
                tbb::make_filter<Token*, void>(ordered, [&](Token* t) { Vote(*t, output); }));
      });
      output.Push(roster_.Close(), std::nullopt);
    }
    failure_.Rethrow();
    summary_.seconds = watch.seconds();
    return summary_;
  }

 private:
  // Exceptions stay inside the filters: TBB would cancel, which cannot wake a blocked Read.
  template <typename Work>
  void Step(Token& token, Stage stage, const Work& work) {
    const Stopwatch watch;
    token.failed = token.failed || !failure_.Guard(work);
    token.seconds[stage] = watch.seconds();
  }

  tbb::filter<Token*, Token*> Filter(tbb::filter_mode mode, Stage stage,
                                     void (Pipeline::*work)(Token&)) {
    return {mode, [=, this](Token* token) {
              Step(*token, stage, [&] { (this->*work)(*token); });
              return token;
            }};
  }

  Token* Read(tbb::flow_control& flow) {
    Token& token = tokens_[issued_++ % tokens_.size()];
    token = {std::move(token.appetites)};
    bool more = false;
    Step(token, kRead, [&] {
      std::optional<Frame> frame = source_.Read();
      if (!frame) return;
      token.frame = std::move(*frame);
      token.change = scene_.Update(token.frame);
      more = true;
    });
    if (!more) flow.stop();
    return &token;
  }

  void Search(Token& token) {
    if (!token.change.search) return;
    token.found = SearchFrame(models_.detector(), token.frame.picture, options_.search.size_px);
  }

  void Track(Token& token) {
    token.observations =
        follower_.Follow(token.frame, token.found, token.change.cut, token.appetites);
  }

  void Embed(Token& token) {
    std::vector<Observation*> sampled;
    for (Observation& observation : token.observations) {
      if (observation.sampled) sampled.push_back(&observation);
    }
    const auto describe = [&](std::size_t i) {
      sampled[i]->crop = CropFace(token.frame.picture, sampled[i]->tracked.face.box);
      sampled[i]->feature = models_.Describe(sampled[i]->crop);
    };
    if (models_.describes_serially()) {
      for (std::size_t i = 0; i < sampled.size(); ++i) describe(i);
    } else {
      IsolatedFor(sampled.size(), describe);
    }
  }

  void Vote(Token& token, SinkThread& output) {
    summary_.embeddings += std::ranges::count(token.observations, true, &Observation::sampled);
    Roster::Outcome outcome;
    Step(token, kVote, [&] {
      outcome =
          roster_.Update(token.frame.moment, std::move(token.observations), recogniser_.Get());
    });
    if (token.failed) return;
    token.appetites = std::move(outcome.appetites);
    ++summary_.frames;
    summary_.searches += token.change.search ? 1 : 0;
    for (std::size_t i = 0; i < token.seconds.size(); ++i) {
      summary_.stage_seconds[i] += token.seconds[i];
    }
    output.Push(std::move(outcome.events),
                FrameResult{std::move(token.frame), std::move(outcome.faces)});
  }

  Source& source_;
  const FaceModels& models_;
  const RecogniserSlot& recogniser_;
  const PipelineOptions& options_;
  std::vector<Token> tokens_;
  std::size_t issued_ = 0;
  SceneWatch scene_;
  Follower follower_;
  Roster roster_;
  FirstFailure failure_;
  PipelineSummary summary_;
};

}  // namespace

PipelineSummary RunPipeline(Source& source, const FaceModels& models,
                            const RecogniserSlot& recogniser, const PipelineOptions& options,
                            const std::vector<Sink*>& sinks) {
  return Pipeline(source, models, recogniser, options).Run(sinks);
}

}  // namespace facetally
