#include "elm/tuning.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "elm/delm_classifier.h"
#include "elm/elm_classifier.h"
#include "elm/linear_algebra.h"
#include "elm/output_weights.h"

namespace facetally::elm {
namespace {

constexpr double kClearSeparationGain = 1.02;
constexpr double kNarrowShare = 0.25;  // Of the mean margin.

// Each held-out sample's score for its own class, and the best for any other. Those whose class
// the fold could not fit are left out.
struct Contest {
  void Add(MatrixF scores, const Labelled& truth) {
    for (Index row = 0; row < scores.rows(); ++row) {
      const float score =
          std::exchange(scores(row, truth.labels[row]), -std::numeric_limits<float>::infinity());
      const float best_other = scores.row(row).maxCoeff();
      if (!std::isfinite(score + best_other)) continue;
      own.conservativeResize(own.size() + 1);
      other.conservativeResize(own.size());
      own.tail(1) = score;
      other.tail(1) = best_other;
    }
  }

  // Accuracy in which a narrow win or loss counts for about half. On small folds, the plain count
  // moves in steps that are mostly luck.
  double SoftAccuracy() const {
    if (own.size() == 0) return 0;
    const Vector margins = own - other;
    return Sigmoid(margins / (kNarrowShare * margins.cwiseAbs().mean() + 1e-30)).mean();
  }

  // d': the gap between the two means, in standard deviations.
  double Separation() const {
    if (own.size() == 0) return 0;
    const double variance =
        ((own - own.mean()).square().mean() + (other - other.mean()).square().mean()) / 2;
    return (own.mean() - other.mean()) / std::sqrt(variance + 1e-12);
  }

  Eigen::ArrayXd own;
  Eigen::ArrayXd other;
};

std::size_t Winner(const std::vector<Contest>& contests, double (Contest::*measure)() const) {
  return std::ranges::max_element(contests, {}, measure) - contests.begin();
}

bool HasGraph(Solver solver) { return solver == Solver::kGelm || solver == Solver::kGelml21; }

// In runs of one input scale, `base` first.
std::vector<ElmOptions> ElmCandidates(const ElmOptions& base) {
  std::vector<ElmOptions> candidates{base};

  for (const double scale : {base.input_scale, 0.3 * base.input_scale}) {
    for (const double graph :
         HasGraph(base.solver) ? std::vector{100.0, 1.0} : std::vector{base.graph}) {
      for (const double ridge : {100.0, 10.0, 1.0, 0.1, 0.01}) {
        ElmOptions& candidate = candidates.emplace_back(base);
        candidate.input_scale = scale;
        candidate.graph = graph;
        candidate.ridge = ridge;
        if (base.solver == Solver::kElm) break;
      }
    }
  }
  return candidates;
}

// A fold's hidden outputs. A ridge fit sees only the span of the fitted samples' outputs, so a
// wide layer is rotated into that span, after which each candidate costs little.
std::pair<Matrix, Matrix> HiddenOutputs(const Fold& fold, const ElmOptions& options) {
  const HiddenLayer layer = HiddenLayer::Draw(fold.fit.x, options);
  const Matrix fit = layer.Outputs(fold.fit.x).cast<double>();
  const Matrix held_out = layer.Outputs(fold.held_out.x).cast<double>();
  if (fit.rows() >= fit.cols()) return {fit, held_out};
  const Spectrum spectrum = SymmetricSpectrum(Gram(fit.transpose()));
  const Vector lengths = spectrum.values.cwiseMax(1e-14 * spectrum.values(0)).cwiseSqrt();
  return {spectrum.vectors * lengths.asDiagonal(),
          Product(Product(held_out, Matrix(fit.transpose())), spectrum.vectors) *
              lengths.cwiseInverse().asDiagonal()};
}

std::vector<DelmOptions> DelmCandidates(const DelmOptions& base) {
  std::vector<DelmOptions> candidates{base};
  for (const int width : {20, 50, 150}) {
    for (const double c : {1e1, 1e2, 1e4, 1e6}) {
      DelmOptions& candidate = candidates.emplace_back(base);
      candidate.width = width;
      candidate.hidden_c = candidate.output_c = c;
    }
  }
  return candidates;
}

std::vector<Contest> TryDelms(std::span<const Fold> folds,
                              const std::vector<DelmOptions>& candidates) {
  std::vector<Contest> contests(candidates.size());
  tbb::parallel_for(std::size_t{0}, candidates.size(), [&](std::size_t i) {
    for (const Fold& fold : folds) {
      contests[i].Add(-DelmClassifier(fold.fit, candidates[i]).Errors(fold.held_out.x),
                      fold.held_out);
    }
  });
  return contests;
}

}  // namespace

ElmOptions TuneElm(std::span<const Fold> folds, const ElmOptions& base) {
  const auto has_edges = [](const Fold& fold) { return fold.fit.x.rows() > fold.fit.classes; };
  if (HasGraph(base.solver) && std::ranges::none_of(folds, has_edges)) return base;
  const std::vector<ElmOptions> candidates = ElmCandidates(base);
  std::vector<Contest> contests(candidates.size());
  for (const Fold& fold : folds) {
    for (std::size_t first = 0, end = 0; first < candidates.size(); first = end) {
      while (end < candidates.size() &&
             candidates[end].input_scale == candidates[first].input_scale)
        ++end;
      const std::pair<Matrix, Matrix> h = HiddenOutputs(fold, candidates[first]);
      tbb::parallel_for(first, end, [&](std::size_t i) {
        ElmOptions options = candidates[i];
        options.iterations = 0;
        const Matrix scores = Product(h.second, OutputWeights(h.first, fold.fit, options));
        contests[i].Add(scores.cast<float>(), fold.held_out);
      });
    }
  }
  return candidates[Winner(contests, &Contest::SoftAccuracy)];
}

DelmOptions TuneDelmForAccuracy(std::span<const Fold> folds, const DelmOptions& base) {
  const std::vector<DelmOptions> candidates = DelmCandidates(base);
  return candidates[Winner(TryDelms(folds, candidates), &Contest::SoftAccuracy)];
}

OpenSetTuning TuneDelmForRejection(std::span<const Fold> folds, const DelmOptions& base) {
  std::vector<DelmOptions> candidates = DelmCandidates(base);
  // The widest would make every person's model ten times the size, for a few faces each.
  std::erase_if(candidates,
                [&](const DelmOptions& c) { return c.width > std::max(50, base.width); });
  const std::vector<Contest> contests = TryDelms(folds, candidates);
  const std::size_t best = Winner(contests, &Contest::Separation);
  if (best == 0 || contests[best].Separation() <= kClearSeparationGain * contests[0].Separation())
    return {base};
  return {candidates[best], contests[0].other.mean() - contests[best].other.mean()};
}

}  // namespace facetally::elm
