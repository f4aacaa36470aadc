#include "eval/open_set.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <functional>

#include "gallery/train/fit.h"
#include "gallery/train/strangers.h"
#include "recognition/gallery_pack.h"
#include "recognition/nearest.h"
#include "recognition/vote.h"

namespace facetally {
namespace {

using Judgement = std::function<Decision(const std::vector<SightingFace>&)>;

OpenSetResult TryAll(const char* method, double threshold, std::span<const Probe> probes,
                     int set_size, const Judgement& judge) {
  OpenSetResult result{method, threshold, std::vector<Trial>(probes.size())};
  tbb::parallel_for(std::size_t{0}, probes.size(), [&](std::size_t i) {
    const Subject& subject = probes[i].subject;
    const Decision decision = subject.faces.empty() ? Decision() : judge(SetOf(subject, set_size));
    result.trials[i] = {&probes[i], decision.nearest, decision.state == State::kKnown};
  });
  return result;
}

Decision JudgeByCosine(const FaceTemplate& face, const std::vector<MeanFace>& centres,
                       const Comparison& comparison) {
  const MeanFace* nearest = NearestMean(centres, face, comparison.Under(kMaxDistance));
  if (nearest == nullptr) return {};
  const float distance = comparison.Distance(face, *nearest);
  return {distance <= comparison.threshold() ? State::kKnown : State::kUnknown,
          Match{nearest->person, nearest->name, distance}};
}

template <typename Predicate>
double Percent(const OpenSetResult& result, bool strangers, const Predicate& counts) {
  const auto count = std::ranges::count_if(result.trials, [&](const Trial& trial) {
    return trial.stranger() == strangers && counts(trial);
  });
  return 100.0 * static_cast<double>(count) /
         static_cast<double>(std::max<std::int64_t>(1, result.CountOf(strangers)));
}

}  // namespace

std::int64_t OpenSetResult::CountOf(bool strangers) const {
  return std::ranges::count(trials, strangers, &Trial::stranger);
}

double OpenSetResult::Rank1() const { return Percent(*this, false, std::mem_fn(&Trial::right)); }

std::optional<double> OpenSetResult::NamedAtFalseAccept(double rate) const {
  const std::size_t allowed = AllowedAt(rate, CountOf(true));
  if (allowed == 0) return std::nullopt;
  std::vector<float> distances;
  for (const Trial& trial : trials) {
    if (trial.stranger() && trial.nearest) distances.push_back(trial.nearest->distance);
  }
  const double limit = ThresholdAllowing(std::move(distances), allowed);
  return Percent(*this, false, [&](const Trial& t) {
    return t.right() && t.nearest && t.nearest->distance <= limit;
  });
}

double OpenSetResult::NamedRight() const {
  return Percent(*this, false, [](const Trial& trial) { return trial.named && trial.right(); });
}

double OpenSetResult::NamedWrong() const {
  return Percent(*this, false, [](const Trial& trial) { return trial.named && !trial.right(); });
}

double OpenSetResult::StrangersNamed() const {
  return Percent(*this, true, std::mem_fn(&Trial::named));
}

std::map<std::string, OpenSetResult> OpenSetResult::ByFolder() const {
  std::map<std::string, OpenSetResult> folders;
  for (const Trial& trial : trials) {
    folders.try_emplace(trial.probe->folder, OpenSetResult{method, threshold, {}})
        .first->second.trials.push_back(trial);
  }
  return folders;
}

std::vector<OpenSetResult> EvaluateOpenSet(Gallery& gallery, std::span<const Probe> probes,
                                           const FaceModels& models, const Config& config) {
  const int set_size = config.pipeline.vote.set_size;
  std::vector<OpenSetResult> results;
  for (const Method method : {Method::kDelm, Method::kGelml21}) {
    gallery.Write([&] {
      TrainingSettings{method, std::nullopt, std::nullopt}.Store(gallery);
      FitEveryone(gallery, config.training, NoProgress);
    });
    const auto recogniser = LoadRecogniser(gallery, models, config.threshold);
    results.push_back(TryAll(
        method == Method::kDelm ? "delm" : "gelml21", recogniser->threshold(), probes, set_size,
        [&](const std::vector<SightingFace>& set) { return Judge(set, *recogniser); }));
  }
  const double threshold = results.front().threshold;
  const Comparison comparison = Comparison(models.distances()).Under(threshold);
  const std::vector<MeanFace> centres = gallery.MeanFaces();
  results.push_back(
      TryAll("cosine", threshold, probes, set_size, [&](const std::vector<SightingFace>& set) {
        return JudgeByCosine(TemplateOf(set), centres, comparison);
      }));
  return results;
}

}  // namespace facetally
