#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <set>

#include "bench/baselines.h"
#include "bench/delm_scale.h"
#include "bench/speed.h"
#include "bench/synthetic_people.h"
#include "cli/console.h"
#include "cli/demo.h"
#include "cli/interrupt.h"
#include "cli/workspace.h"
#include "core/error.h"
#include "core/text.h"
#include "media/source_name.h"
#include "pipeline/gallery_pack.h"

namespace facetally::cli {
namespace {

constexpr int kStandInPeople = 10;

double StageMs(const PipelineSummary& run, std::size_t stage) {
  return 1000 * run.stage_seconds[stage] / static_cast<double>(run.frames);
}

void PrintAsJson(const SpeedReport& report) {
  using Json = nlohmann::ordered_json;
  Json stages;
  for (std::size_t i = 0; i < kStageNames.size(); ++i) {
    stages[std::string(kStageNames[i])] = StageMs(report.pipeline, i);
  }
  const Json json{{"frames", report.pipeline.frames},
                  {"pipeline_fps", report.pipeline_fps},
                  {"stock_fps", report.stock_fps ? Json(*report.stock_fps) : Json()},
                  {"decoding_fps", report.decoding_fps},
                  {"resident_mb", report.resident_mb},
                  {"stage_ms", stages}};
  PrintJson(json.dump());
}

void PrintAsTable(const SpeedReport& report, const Pack& pack) {
  const double fps = report.pipeline_fps;
  Print(fmt::format("pipeline        {:6.1f} fps, {:.0f} MB resident", fps, report.resident_mb));
  Print(report.stock_fps
            ? fmt::format("stock loop      {:6.1f} fps; the pipeline is {:.1f} times that",
                          *report.stock_fps, fps / *report.stock_fps)
            : "stock loop      not run: " + StockLoopObstacle(pack).value_or(""));
  Print(fmt::format("decoding alone  {:6.1f} fps; the pipeline is {:.0f}% of that",
                    report.decoding_fps, 100 * fps / report.decoding_fps));
  std::vector<std::string> stages;
  for (std::size_t i = 0; i < kStageNames.size(); ++i) {
    stages.push_back(fmt::format("{} {:.2f}", kStageNames[i], StageMs(report.pipeline, i)));
  }
  Print(fmt::format("ms a frame      {}", fmt::join(stages, ", ")));
  Print(fmt::format("work            {}, {} searched whole, {} recognised",
                    Count(report.pipeline.frames, "frame"), report.pipeline.searches,
                    Count(report.pipeline.embeddings, "face")));
}

void BenchDelm(int most_threads, bool json) {
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, most_threads);
  for (const int threads : std::set{1, most_threads}) {
    const DelmScaleReport r = MeasureDelmAtPaperScale(threads);
    PrintJson(json ? nlohmann::ordered_json{{"threads", threads},
                                            {"train_seconds", r.train_seconds},
                                            {"probe_seconds", r.probe_seconds},
                                            {"model_mb", r.model_mb},
                                            {"accuracy", r.accuracy}}
                         .dump()
                   : fmt::format("{}: training {:.2f} s, a probe set {:.3f} s, models {:.1f} MB, "
                                 "{:.1f}% of faces right",
                                 Count(threads, "thread"), r.train_seconds, r.probe_seconds,
                                 r.model_mb, r.accuracy));
  }
}

}  // namespace

int Bench(const CommonArgs& common, const BenchArgs& args) {
  if (args.suite == "delm") {
    BenchDelm(ResolveConfig(common).threads, args.json);
    return 0;
  }
  const std::string video = args.video.empty() ? PrepareScene(SampleClips()).string() : args.video;
  if (KindOf(video) != SourceKind::kFile) throw UsageError("bench needs a video file");
  RequireReadableFile(video);

  std::optional<Workspace> workspace(common);
  const Config config = workspace->config();
  const FaceModels& models = workspace->Models();
  const Pack pack = models.pack();
  Gallery stand_in;
  const bool empty = workspace->gallery().CountPeople() == 0;
  if (empty) AddSyntheticPeople(stand_in, models, config.training, kStandInPeople);
  const RecogniserSlot recogniser(
      LoadRecogniser(empty ? stand_in : workspace->gallery(), models, config.threshold));
  Tell(fmt::format("{}: {} on {}, {}, {}{}; medians of {}", video, pack.manifest().name,
                   PreferredBackEnd(), Count(config.threads, "thread"),
                   Count(recogniser.Get()->people(), "person", "people"),
                   empty ? " (synthetic)" : "", Count(args.rounds, "round")));
  workspace.reset();  // Its networks would count as the pipeline's memory.

  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, config.threads);
  const SpeedReport report =
      MeasureSpeed(video, pack, recogniser, config, args.rounds, Stop().get_token(),
                   ProgressBar("Timing").Interruptible());
  args.json ? PrintAsJson(report) : PrintAsTable(report, pack);
  return 0;
}

}  // namespace facetally::cli
