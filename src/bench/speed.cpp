#include <fmt/format.h>
#include <malloc.h>

#include "bench/stock_loop.h"
#include "bench/suite.h"
#include "media/input/video_reader.h"
#include "util/module.h"
#include "util/stopwatch.h"

namespace facetally {
namespace {

constexpr int kStockFrames = 60;  // It is slow.

// With no colour conversion.
double DecodingFps(const std::string& video, const SourceOptions& options) {
  VideoReader reader(video, options, {});
  const Stopwatch watch;
  int frames = 0;
  while (reader.Decode()) ++frames;
  return frames / watch.seconds();
}

std::optional<std::string> StockLoopObstacle(const Pack& pack) {
  if (cv::getVersionMajor() * 100 + cv::getVersionMinor() < 408) {
    return "OpenCV " CV_VERSION "'s FaceDetectorYN is for an older model";
  }
  if (pack.manifest().name != kDefaultPack) return "it needs the yunet-sface networks";
  return std::nullopt;
}

// The networks are loaded for each run and freed after it, so as not to share memory with the
// stock loop's.
PipelineSummary TimePipeline(const Bench& bench) {
  const std::unique_ptr<FaceModels> models = bench.WarmModels();
  const RecogniserSlot recogniser(bench.RecogniserOf(bench.gallery, *models));
  return RunPipeline(*bench.Open(), *models, recogniser, bench.config.pipeline, {});
}

}  // namespace

Figures MeasureSpeed(const Bench& bench) {
  const std::optional<std::string> obstacle = StockLoopObstacle(bench.pack);
  std::vector<PipelineSummary> runs;
  std::vector<double> decoding;
  std::vector<double> stock;
  double resident_mb = 0;
  for (int round = 0; round < bench.rounds; ++round) {
    runs.push_back(TimePipeline(bench));
    if (round == 0) resident_mb = PeakResidentMb();
    bench.progress(round + 0.3, bench.rounds);
    decoding.push_back(DecodingFps(bench.video, bench.config.source));
    malloc_trim(0);
    if (!obstacle) {
      const Pack& pack = bench.pack;
      stock.push_back(Module<StockLoopModule>().fps(
          bench.video, pack.FileOf(pack.manifest().detector), pack.FileOf(pack.manifest().features),
          bench.config.threads, kStockFrames));
    }
    malloc_trim(0);
    bench.progress(round + 1, bench.rounds);
  }

  const PipelineSummary run = Quantile(runs, 0.5, &PipelineSummary::seconds);
  const auto frames = static_cast<double>(run.frames);
  const double fps = frames / run.seconds;
  const std::optional<double> stock_fps =
      obstacle ? std::nullopt : std::optional(Quantile(stock, 0.5));
  Figures figures{
      {"pipeline_fps", fps, "fps, the pipeline"},
      {"stock_fps", stock_fps, "fps, the stock loop" + (obstacle ? ": " + *obstacle : "")},
      {"decoding_fps", Quantile(decoding, 0.5), "fps, decoding alone"},
      {"times_stock", stock_fps ? std::optional(fps / *stock_fps) : std::nullopt,
       "times the stock loop"},
      {"percent_of_decoding", 100 * fps / Quantile(decoding, 0.5), "% of decoding alone"},
      {"resident_mb", resident_mb, "MB resident at most"},
      {"frames", frames, "frames"},
      {"searches", run.searches, "searched for new faces"},
      {"views", run.views, "parts of frames searched"},
      {"embeddings", run.embeddings, "faces recognised"}};
  for (std::size_t i = 0; i < kStageNames.size(); ++i) {
    figures.push_back({fmt::format("{}_ms", kStageNames[i]), 1000 * run.stage_seconds[i] / frames,
                       fmt::format("ms a frame in {}", kStageNames[i])});
  }
  return figures;
}

}  // namespace facetally
