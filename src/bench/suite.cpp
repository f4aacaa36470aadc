#include "bench/suite.h"

#include <malloc.h>

#include <ctime>
#include <fstream>

#include "pipeline/frame_processor.h"
#include "recognition/gallery_pack.h"

namespace facetally {
namespace {

double StatusMb(const std::string& field) {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != field) {
  }
  double kib = 0;
  status >> kib;
  return kib * 1024 / 1e6;
}

}  // namespace

std::unique_ptr<FaceModels> Bench::WarmModels() const {
  auto models = std::make_unique<FaceModels>(pack, config.runtime);
  const std::optional<Frame> first = Open()->Read();
  if (first) PrepareForVideo(*models, first->picture.size(), config.pipeline);
  return models;
}

std::unique_ptr<Source> Bench::Open(bool paced, const TimeSpan& span) const {
  SourceOptions options = config.source;
  options.paced = paced;
  options.span = span;
  return OpenSource(video, options, stop);
}

std::shared_ptr<const Recogniser> Bench::RecogniserOf(const Gallery& people,
                                                      const FaceModels& models) const {
  return LoadRecogniser(people, models, config.threshold, config.pipeline.exhaustive);
}

double ResidentMb() { return StatusMb("VmRSS:"); }

double PeakResidentMb() { return StatusMb("VmHWM:"); }

void ResetPeakResident() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;
}

double CpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

}  // namespace facetally
