#include "bench/speed.h"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "bench/baselines.h"

namespace facetally {
namespace {

constexpr int kStockFrames = 60;  // It is slow, and as slow on every frame.
constexpr double kWarmUpS = 2;

template <typename T, typename Key = std::identity>
T Median(std::vector<T> values, Key key = {}) {
  std::ranges::sort(values, {}, key);
  return values[values.size() / 2];
}

double PeakResidentMb() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

// The networks are loaded for each run and freed after it, so as not to share memory with the
// stock loop's.
PipelineSummary TimePipeline(const std::string& video, const Pack& pack,
                             const RecogniserSlot& recogniser, const Config& config,
                             const std::stop_token& stop) {
  const FaceModels models(pack, config.embedders);
  SourceOptions opening = config.source;
  opening.span.end_s = kWarmUpS;
  RunPipeline(*OpenSource(video, opening, stop), models, recogniser, config.pipeline, {});
  return RunPipeline(*OpenSource(video, config.source, stop), models, recogniser, config.pipeline,
                     {});
}

}  // namespace

SpeedReport MeasureSpeed(const std::string& video, const Pack& pack,
                         const RecogniserSlot& recogniser, const Config& config, int rounds,
                         const std::stop_token& stop, const Progress& progress) {
  SpeedReport report;
  std::vector<PipelineSummary> runs;
  std::vector<double> decoding;
  std::vector<double> stock;
  for (int round = 0; round < rounds; ++round) {
    runs.push_back(TimePipeline(video, pack, recogniser, config, stop));
    if (round == 0) report.resident_mb = PeakResidentMb();
    progress(round + 0.3, rounds);
    decoding.push_back(DecodingFps(video, config.threads));
    progress(round + 0.5, rounds);
    malloc_trim(0);
    if (!StockLoopObstacle(pack)) {
      stock.push_back(StockLoopFps(video, pack, config.threads, kStockFrames));
    }
    malloc_trim(0);
    progress(round + 1, rounds);
  }
  report.pipeline = Median(runs, &PipelineSummary::seconds);
  report.pipeline_fps = static_cast<double>(report.pipeline.frames) / report.pipeline.seconds;
  report.decoding_fps = Median(decoding);
  if (!stock.empty()) report.stock_fps = Median(stock);
  return report;
}

}  // namespace facetally
