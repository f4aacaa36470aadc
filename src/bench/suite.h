#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "config/config.h"
#include "pipeline/pipeline.h"

// The benchmarks. Each compares things within one run, and none counts loading the networks.
namespace facetally {

// One result. The key is its name in JSON.
struct Figure {
  std::string key;
  std::optional<double> value;  // Nothing if it could not be measured.
  std::string meaning;
};
using Figures = std::vector<Figure>;

struct Bench {
  std::string video;
  Pack pack;
  Config config;
  const Gallery& gallery;  // Not empty.
  int rounds = 0;
  int sources = 0;  // For the suites live, cameras and writers.
  std::stop_token stop;
  Progress progress;

  // Loaded and compiled for the video.
  std::unique_ptr<FaceModels> WarmModels() const;
  std::unique_ptr<Source> Open(bool paced = false, const TimeSpan& span = {}) const;
  std::shared_ptr<const Recogniser> RecogniserOf(const Gallery& people,
                                                 const FaceModels& models) const;
};

// The pipeline, decoding alone and the stock loop in turn; medians.
Figures MeasureSpeed(const Bench& bench);
// What the shortcuts lose against the exhaustive pipeline.
Figures MeasureAgreement(const Bench& bench);
// The gallery padded with synthetic people to 100, 1,000 and 10,000, against ten people.
Figures MeasureScale(const Bench& bench);
// Several paced copies of the video at once, each from another place: drops, delay and names.
Figures MeasureLive(const Bench& bench);
// The CPU time of the pipeline on a paced video, against that of only decoding it.
Figures MeasureIdle(const Bench& bench);
// Quiet cameras with substreams over RTSP: their CPU time against decoding, and the memory and the
// delay of visits while people pass two of them.
Figures MeasureCameras(const Bench& bench);
// Memory over an hour in which the video's first seconds come and go.
Figures MeasureSoak(const Bench& bench);
// These two fill the config's gallery, which must be an empty one in PostgreSQL, and clear it.
// 10,000 people there against the same in a file.
Figures MeasureShared(const Bench& bench);
// Simulated machines that write sightings as fast as the database takes them.
Figures MeasureWriters(const Bench& bench);
// DELM on synthetic data of the size of its paper's YouTube Celebrities test: 47 people with 3 sets
// of 160 faces, 928 features, width 40. On one thread, and on `threads`.
Figures MeasureDelm(int threads);

// The value at that share of the sorted values, of which there is at least one.
template <typename T, typename Key = std::identity>
T Quantile(std::vector<T> values, double share, Key key = {}) {
  std::ranges::sort(values, {}, key);
  return values[std::min(values.size() - 1,
                         static_cast<std::size_t>(share * static_cast<double>(values.size())))];
}

double ResidentMb();
double PeakResidentMb();
void ResetPeakResident();  // To what is resident now, once freed memory has been given back.
double CpuSeconds();       // Of all threads.

}  // namespace facetally
