#include "pipeline/pipeline.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <utility>

#include "core/stopwatch.h"
#include "face/search.h"
#include "pipeline/follower.h"
#include "pipeline/isolated_for.h"
#include "pipeline/roster.h"
#include "pipeline/sampler.h"
#include "pipeline/sink_thread.h"
#include "pipeline/veil.h"
#include "track/scene_watch.h"

namespace facetally {
namespace {

// Frames in flight. Fixed, since results depend on it; few for a live source, where each is delay.
constexpr std::size_t kFileTokens = 8;
constexpr std::size_t kLiveTokens = 3;

constexpr int kMaxLiveBacklog = 4;
constexpr int kLargestSearchPx = 4096;
constexpr int kLiveBlurSearchPx = 1280;

enum Stage : std::uint8_t { kRead, kSearch, kTrack, kEmbed, kVote };

// One frame on its way. Tokens are used in rotation, so each starts with the feedback that the
// vote left in it a whole rotation earlier.
struct Token {
  struct Feedback {
    Appetites appetites;
    std::vector<cv::Rect2f> faces;
  };

  Feedback feedback;
  Frame frame{};
  SceneChange change{};
  std::vector<Face> found{};
  std::vector<Observation> observations{};
  std::array<double, kStageNames.size()> seconds{};
  int sampled = 0;
  bool failed = false;
};

bool SearchesEveryFrame(const PipelineOptions& options) {
  return options.exhaustive || options.blur != Blur::kNone;
}

int SearchSize(const PipelineOptions& options, bool live) {
  if (!SearchesEveryFrame(options)) return options.search.size_px;
  return options.exhaustive || !live ? kLargestSearchPx
                                     : std::max(options.search.size_px, kLiveBlurSearchPx);
}

class Pipeline {
 public:
  Pipeline(Source& source, const FaceModels& models, const RecogniserSlot& recogniser,
           const PipelineOptions& options)
      : source_(source),
        models_(models),
        recogniser_(recogniser),
        options_(options),
        live_(source.info().live),
        tokens_(live_ ? kLiveTokens : kFileTokens),
        scene_(options.search.interval_s),
        follower_(models.detector(), options.tracker),
        sampler_(options),
        roster_(options.vote, models.distances()),
        veil_(options.blur),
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
    token = {std::move(token.feedback)};
    bool more = false;
    Step(token, kRead, [&] {
      std::optional<Frame> frame = source_.Read();
      if (!frame) return;
      token.frame = std::move(*frame);
      token.change = scene_.Update(token.frame, token.feedback.faces);
      token.change.search = token.change.search || SearchesEveryFrame(options_);
      more = true;
    });
    if (!more) flow.stop();
    return &token;
  }

  void Search(Token& token) {
    if (!token.change.search || token.frame.is_gap()) return;
    token.found = SearchFrame(models_.detector(), token.frame.picture, SearchSize(options_, live_));
  }

  void Track(Token& token) {
    const Frame& frame = token.frame;
    if (frame.is_gap()) {
      follower_.Clear();
      return;
    }
    const bool cut = token.change.cut;
    for (TrackedFace& tracked : options_.exhaustive ? follower_.Accept(frame, token.found, cut)
                                                    : follower_.Follow(frame, token.found, cut)) {
      const bool in_view = tracked.presence != Presence::kLost;
      const Quality quality =
          in_view ? Assess(frame.picture, tracked.face, options_.quality) : Quality();
      token.observations.push_back({std::move(tracked), quality});
    }
    std::size_t budget = token.observations.size();
    if (live_ && !options_.exhaustive) budget = models_.has_room() ? 1 : 0;
    // Under overload even a doubt waits. Its name is withheld meanwhile, which is safe.
    if (live_ && models_.backlog() >= kMaxLiveBacklog) return;
    sampler_.Choose(token.observations, token.feedback.appetites, frame.moment.time_s, cut, budget);
    token.sampled =
        static_cast<int>(std::ranges::count(token.observations, true, &Observation::sampled));
    models_.backlog() += token.sampled;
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
    summary_.embeddings += token.sampled;
    models_.backlog() -= token.sampled;
    Roster::Outcome outcome;
    Step(token, kVote, [&] {
      outcome = roster_.Update(token.frame.moment, token.observations, recogniser_.Get());
    });
    if (token.failed) return;
    token.feedback = {std::move(outcome.appetites), {}};
    for (const FaceResult& face : outcome.faces) token.feedback.faces.push_back(face.box);
    summary_.frames += token.frame.is_gap() ? 0 : 1;
    summary_.searches += token.change.search ? 1 : 0;
    for (std::size_t i = 0; i < token.seconds.size(); ++i) {
      summary_.stage_seconds[i] += token.seconds[i];
    }
    FrameResult result{std::move(token.frame), std::move(outcome.faces)};
    result.hidden = veil_.Update(result, token.found);
    output.Push(std::move(outcome.events), std::move(result));
  }

  Source& source_;
  const FaceModels& models_;
  const RecogniserSlot& recogniser_;
  const PipelineOptions& options_;
  const bool live_;
  std::vector<Token> tokens_;
  std::size_t issued_ = 0;
  SceneWatch scene_;
  Follower follower_;
  Sampler sampler_;
  Roster roster_;
  Veil veil_;
  FirstFailure failure_;
  PipelineSummary summary_;
};

}  // namespace

void PrepareForVideo(const FaceModels& models, cv::Size frame, const PipelineOptions& options) {
  models.Prepare();
  if (!frame.empty()) PrepareSearches(models.detector(), frame, SearchSize(options, /*live=*/true));
}

PipelineSummary RunPipeline(Source& source, const FaceModels& models,
                            const RecogniserSlot& recogniser, const PipelineOptions& options,
                            const std::vector<Sink*>& sinks) {
  return Pipeline(source, models, recogniser, options).Run(sinks);
}

}  // namespace facetally
