#include "bench/delm_scale.h"

#include <tbb/task_arena.h>

#include "core/stopwatch.h"
#include "elm/delm_classifier.h"
#include "elm/linear_algebra.h"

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

}  // namespace

DelmScaleReport MeasureDelmAtPaperScale(int threads) {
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

  DelmScaleReport report;
  tbb::task_arena(threads).execute([&] {
    const Stopwatch training;
    const elm::DelmClassifier model(data, {.width = 40});
    report.train_seconds = training.seconds();
    const Stopwatch probing;
    for (int person = 0; person < kPeople; ++person) {
      const auto right =
          std::ranges::count(elm::BestColumns(-model.Errors(probes[person])), person);
      report.accuracy += 100.0 * static_cast<double>(right) / (kFaces * kPeople);
    }
    report.probe_seconds = probing.seconds() / kPeople;
    report.model_mb = static_cast<double>(model.model_bytes()) / 1e6;
  });
  return report;
}

}  // namespace facetally
