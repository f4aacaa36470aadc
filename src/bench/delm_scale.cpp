#include <fmt/format.h>
#include <tbb/task_arena.h>

#include "bench/suite.h"
#include "elm/delm_classifier.h"
#include "elm/linear_algebra.h"
#include "util/stopwatch.h"

namespace facetally {
namespace {

constexpr int kPeople = 47;
constexpr int kSets = 3;
constexpr elm::Index kFaces = 160;
constexpr elm::Index kFeatures = 928;

elm::MatrixF SetAround(const elm::Matrix& person, elm::Random& random) {
  const elm::Matrix session = person + elm::RandomUniform(1, kFeatures, random);
  return elm::UnitRows(
      (elm::RandomUniform(kFaces, kFeatures, random).rowwise() + session.row(0)).cast<float>());
}

struct Timing {
  double train_s = 0;
  double probe_s = 0;  // For one set.
  double model_mb = 0;
  double percent_right = 0;
};

Timing TimeOn(int threads, const elm::Labelled& data, const std::vector<elm::MatrixF>& probes) {
  Timing timing;
  tbb::task_arena(threads).execute([&] {
    const Stopwatch training;
    const elm::DelmClassifier model(data, {.width = 40});
    timing.train_s = training.seconds();
    const Stopwatch probing;
    for (int person = 0; person < kPeople; ++person) {
      const auto right =
          std::ranges::count(elm::BestColumns(-model.Errors(probes[person])), person);
      timing.percent_right += 100.0 * static_cast<double>(right) / (kFaces * kPeople);
    }
    timing.probe_s = probing.seconds() / kPeople;
    timing.model_mb = static_cast<double>(model.model_bytes()) / 1e6;
  });
  return timing;
}

}  // namespace

Figures MeasureDelm(int threads) {
  elm::Random random(1);
  elm::Labelled data{elm::MatrixF(kFaces * kSets * kPeople, kFeatures), {}, kPeople};
  std::vector<elm::MatrixF> probes;
  for (int person = 0; person < kPeople; ++person) {
    const elm::Matrix look = elm::RandomUniform(1, kFeatures, random);
    for (int set = 0; set < kSets; ++set) {
      data.x.middleRows(std::ssize(data.labels), kFaces) = SetAround(look, random);
      data.labels.insert(data.labels.end(), kFaces, person);
    }
    probes.push_back(SetAround(look, random));
  }

  const Timing one = TimeOn(1, data, probes);
  const Timing all = TimeOn(threads, data, probes);
  return {{"train_s", all.train_s, fmt::format("s to train on {} threads", threads)},
          {"train_speed_up", one.train_s / all.train_s, "times as fast as on one"},
          {"probe_s", all.probe_s, "s for a probe set"},
          {"probe_speed_up", one.probe_s / all.probe_s, "times as fast as on one"},
          {"model_mb", all.model_mb, "MB of models"},
          {"right_percent", all.percent_right, "% of probe faces right"}};
}

}  // namespace facetally
