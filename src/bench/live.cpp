#include <chrono>
#include <future>

#include "bench/suite.h"
#include "util/error.h"

namespace facetally {
namespace {

struct NameCount : Sink {
  void OnFrame(const FrameResult& result) override {
    faces += static_cast<double>(result.faces.size());
    for (const FaceResult& face : result.faces) named += face.decision.name() ? 1 : 0;
  }

  double faces = 0;
  double named = 0;
};

std::optional<double> PercentNamed(const std::vector<NameCount>& counts) {
  double faces = 0;
  double named = 0;
  for (const NameCount& count : counts) {
    faces += count.faces;
    named += count.named;
  }
  return faces > 0 ? std::optional(100 * named / faces) : std::nullopt;
}

struct Delays : Sink {
  void OnFrame(const FrameResult& result) override {
    const ClockTime now = std::chrono::system_clock::now();
    ms.push_back(
        std::chrono::duration<double, std::milli>(now - result.frame.moment.at.value_or(now))
            .count());
  }

  std::vector<double> ms;
};

// An hour at five frames a second, in which two seconds of pictures come and go a thousand times.
class ComingAndGoing : public Source {
 public:
  static constexpr int kFps = 5;
  static constexpr int kVisits = 1000;
  static constexpr int kShown = 10;
  static constexpr int kPeriod = 18;  // The gap outlasts the tracker's memory.

  explicit ComingAndGoing(Source& video) {
    while (std::optional<Frame> frame = video.Read()) {
      if (frame->moment.time_s * kFps >= static_cast<double>(pictures_.size()))
        pictures_.push_back(frame->picture);
      if (std::ssize(pictures_) == kShown) break;
    }
    if (pictures_.empty()) throw BadInput("the video has no frames");
    blank_ = Picture(cv::Mat::zeros(pictures_.front().size(), CV_8UC3));
  }

  std::optional<Frame> Read() override {
    if (closed_ || next_ == kVisits * kPeriod) return std::nullopt;
    const int index = next_++;
    const auto phase = static_cast<std::size_t>(index % kPeriod);
    return Frame{{index, 1.0 * index / kFps, std::nullopt},
                 phase < pictures_.size() ? pictures_[phase] : blank_};
  }
  void Close() override { closed_ = true; }
  SourceInfo info() const override { return {.fps = kFps}; }

 private:
  std::vector<Picture> pictures_;
  Picture blank_;
  int next_ = 0;
  std::atomic<bool> closed_ = false;
};

struct MemoryLog : Sink {
  explicit MemoryLog(const Progress& report) : progress(report) {}

  void OnEvent(const Event& event) override {
    tracks += event.kind == EventKind::kAppeared ? 1 : 0;
  }
  void OnFrame(const FrameResult& result) override {
    const double minutes = result.frame.moment.time_s / 60;
    if (minutes >= static_cast<double>(mb_by_minute.size())) mb_by_minute.push_back(ResidentMb());
    progress(minutes, 60);
  }

  const Progress& progress;
  double tracks = 0;
  std::vector<double> mb_by_minute;
};

}  // namespace

Figures MeasureLive(const Bench& bench) {
  const std::unique_ptr<FaceModels> models = bench.WarmModels();
  const RecogniserSlot recogniser(bench.RecogniserOf(bench.gallery, *models));
  std::vector<std::unique_ptr<Source>> sources(bench.sources);
  // Each plays half of the video, so that all run to the end together and no two are in step.
  const double half_s = bench.Open()->info().duration_s / 2;
  std::vector<NameCount> from_file(sources.size());
  std::vector<NameCount> live(sources.size());
  std::vector<TimeSpan> spans(sources.size());
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const double start_s = half_s * static_cast<double>(i) / bench.sources;
    if (half_s > 0) spans[i] = {start_s, start_s + half_s};
    RunPipeline(*bench.Open(false, spans[i]), *models, recogniser, bench.config.pipeline,
                {&from_file[i]});
  }
  for (std::size_t i = 0; i < sources.size(); ++i)
    sources[i] = bench.Open(/*paced=*/true, spans[i]);
  std::vector<Delays> delays(sources.size());
  std::vector<std::future<void>> runs;
  runs.reserve(sources.size());
  for (std::size_t i = 0; i < sources.size(); ++i) {
    runs.push_back(std::async(std::launch::async, [&, i] {
      RunPipeline(*sources[i], *models, recogniser, bench.config.pipeline, {&delays[i], &live[i]});
    }));
  }
  for (std::future<void>& run : runs) run.get();
  bench.progress(1, 1);

  double dropped = 0;
  std::vector<double> all;
  std::array<std::vector<double>, 2> halves;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    dropped += static_cast<double>(sources[i]->dropped());
    const std::vector<double>& ms = delays[i].ms;
    all.insert(all.end(), ms.begin(), ms.end());
    for (std::size_t k = 0; k < ms.size(); ++k) halves[2 * k / ms.size()].push_back(ms[k]);
  }
  if (halves[1].empty())
    throw BadInput("{} is too short for this; give a longer video", bench.video);
  return {{"sources", sources.size(), "paced sources"},
          {"dropped_percent", 100 * dropped / (dropped + static_cast<double>(all.size())),
           "% of frames dropped"},
          {"named_percent", PercentNamed(live), "% of faces named"},
          {"named_from_file_percent", PercentNamed(from_file), "% when read as files"},
          {"frame_ms", 1000 / sources.front()->info().fps, "ms between frames"},
          {"delay_95_ms", Quantile(all, 0.95), "ms from capture to output, for 95% of frames"},
          {"delay_first_half_ms", Quantile(halves[0], 0.5), "ms median delay in the first half"},
          {"delay_second_half_ms", Quantile(halves[1], 0.5), "ms in the second half"}};
}

Figures MeasureIdle(const Bench& bench) {
  const std::unique_ptr<FaceModels> models = bench.WarmModels();
  const RecogniserSlot recogniser(bench.RecogniserOf(bench.gallery, *models));
  std::vector<double> decoding;
  std::vector<double> pipeline;
  for (int round = 0; round < bench.rounds; ++round) {
    const double start = CpuSeconds();
    for (const auto source = bench.Open(/*paced=*/true); source->Read();) {
    }
    const double middle = CpuSeconds();
    RunPipeline(*bench.Open(/*paced=*/true), *models, recogniser, bench.config.pipeline, {});
    decoding.push_back(middle - start);
    pipeline.push_back(CpuSeconds() - middle);
    bench.progress(round + 1, bench.rounds);
  }
  return {{"decoding_cpu_s", Quantile(decoding, 0.5), "CPU seconds to decode the paced video"},
          {"pipeline_cpu_s", Quantile(pipeline, 0.5), "CPU seconds with the pipeline"},
          {"times_decoding", Quantile(pipeline, 0.5) / Quantile(decoding, 0.5), "times decoding"}};
}

Figures MeasureSoak(const Bench& bench) {
  const std::unique_ptr<FaceModels> models = bench.WarmModels();
  ComingAndGoing source(*bench.Open());
  MemoryLog log(bench.progress);
  RunPipeline(source, *models, RecogniserSlot(bench.RecogniserOf(bench.gallery, *models)),
              bench.config.pipeline, {&log});
  return {{"tracks", log.tracks, "tracks in an hour"},
          {"resident_5_min_mb", log.mb_by_minute.at(5), "MB resident after 5 minutes"},
          {"resident_30_min_mb", log.mb_by_minute.at(30), "MB after 30"},
          {"resident_59_min_mb", log.mb_by_minute.back(), "MB after 59"}};
}

}  // namespace facetally
