#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "elm/delm_classifier.h"
#include "elm/elm_classifier.h"
#include "elm/linear_algebra.h"
#include "elm/output_weights.h"
#include "elm/subspace.h"
#include "elm/tuning.h"

namespace facetally::elm {
namespace {

// Three classes of unequal size round fixed centres; `draw` picks the noise.
Labelled Blobs(int draw, int rows = 24, double noise = 0.4) {
  Random fixed(7);
  const Matrix centres = RandomUniform(3, 12, fixed);
  Random random(draw);
  Labelled data{(noise * RandomUniform(rows, 12, random)).cast<float>(), {}, 3};
  for (int row = 0; row < rows; ++row) {
    data.labels.push_back(std::min(row % 4, 2));
    data.x.row(row) += centres.row(data.labels.back()).cast<float>();
  }
  return data;
}

Matrix Laplacian(const std::vector<int>& labels) {
  Matrix joined(labels.size(), labels.size());
  for (Index i = 0; i < joined.rows(); ++i) {
    for (Index j = 0; j < joined.cols(); ++j) joined(i, j) = labels[i] == labels[j] ? 1 : 0;
  }
  return Matrix(joined.rowwise().sum().asDiagonal()) - joined;
}

}  // namespace

TEST_CASE("blocked products equal plain ones") {
  Random random(1);
  const Matrix tall = RandomUniform(300, 70, random);
  const Matrix small = RandomUniform(70, 3, random);
  CHECK(Product(tall, small).isApprox(tall * small));
  CHECK(TransposedProduct(small, tall.transpose()).isApprox((tall * small).transpose()));
  CHECK(Gram(tall).isApprox(tall.transpose() * tall));
}

TEST_CASE("GELM solves Eq. 14 with the explicit Laplacian, tall or wide") {
  const Labelled data = Blobs(1);
  Random random(2);
  for (const Index nodes : {10, 60}) {
    const Matrix h = RandomUniform(24, nodes, random);
    const Matrix b = OutputWeights(h, data, {.solver = Solver::kGelm, .graph = 0.7, .ridge = 0.2});
    const Matrix gradient =
        h.transpose() * (h * b - Targets(data) + 0.7 * Laplacian(data.labels) * h * b) + 0.2 * b;
    CHECK(gradient.norm() < 1e-9);
  }
}

TEST_CASE("GELM without its graph is RELM, and a wide ELM fits exactly") {
  const Labelled data = Blobs(1);
  Random random(3);
  const Matrix h = RandomUniform(24, 60, random);
  CHECK(OutputWeights(h, data, {.solver = Solver::kGelm, .graph = 0})
            .isApprox(OutputWeights(h, data, {.solver = Solver::kRelm})));
  CHECK((h * OutputWeights(h, data, {.solver = Solver::kElm})).isApprox(Targets(data), 1e-8));
}

TEST_CASE("the L2,1 objective never rises, and ends where its subgradient is zero") {
  const Labelled data = Blobs(1);
  Random random(4);
  const Matrix g = RandomUniform(24, 40, random);
  const Matrix t = Targets(data);
  constexpr double kLambda = 6;
  Matrix start = Ridge(g, t, 1);
  const L21Solution solution = SolveL21(g, t, start, kLambda, 500);
  CHECK(std::ranges::is_sorted(solution.objectives, std::greater()));

  const Vector pulls = (2 * g.transpose() * (t - g * solution.weights)).rowwise().norm();
  const Vector lengths = solution.weights.rowwise().norm();
  CHECK((lengths.array() < 1e-3).count() > 5);
  for (Index row = 0; row < lengths.size(); ++row) {
    CHECK(pulls(row) < 1.05 * kLambda);
    if (lengths(row) > 0.05) CHECK(pulls(row) > 0.95 * kLambda);
  }

  start.row(0).setZero();
  const Matrix from_zero_row = SolveL21(g, t, start, kLambda, 5).weights;
  CHECK(from_zero_row.allFinite());
  CHECK(from_zero_row.row(0).isZero());
}

TEST_CASE("every solver classifies, and a saved model predicts the same") {
  const Labelled test = Blobs(2);
  for (const Solver solver : {Solver::kElm, Solver::kRelm, Solver::kGelm, Solver::kGelml21}) {
    const ElmClassifier model(Blobs(1), {.solver = solver, .nodes = 200, .graph = 1, .ridge = 1});
    CHECK(BestColumns(model.Scores(test.x)) == test.labels);
    CHECK(ElmClassifier(model.Save()).Scores(test.x) == model.Scores(test.x));
  }
}

TEST_CASE("pruning drops dead nodes and keeps the scores") {
  // A nearly linear layer, whose weights are large and cancel, is the hard case.
  ElmOptions options{
      .nodes = 200, .input_scale = 0.3, .graph = 1, .ridge = 0.01, .iterations = 40, .prune = 0.02};
  const ElmClassifier pruned(Blobs(1), options);
  options.prune = 0;
  const ElmClassifier whole(Blobs(1), options);
  CHECK(whole.nodes() == 200);
  CHECK(pruned.nodes() < 150);
  CHECK(pruned.Scores(Blobs(2).x).isApprox(whole.Scores(Blobs(2).x), 0.02F));
}

TEST_CASE("DELM classifies at any depth and width, and with the paper's settings") {
  const Labelled test = Blobs(2);
  DelmOptions paper = kPaperDelm;
  paper.width = 3;
  for (const DelmOptions& options :
       {DelmOptions{.depth = 1, .width = 1}, DelmOptions{.depth = 4, .width = 12},
        DelmOptions{.width = 50}, paper}) {
    CHECK(BestColumns(-DelmClassifier(Blobs(1, 80), options).Errors(test.x)) == test.labels);
  }
}

TEST_CASE("PCA's coordinates are uncorrelated, and linear kernel PCA is PCA up to sign") {
  for (const int rows : {8, 24}) {
    const Labelled data = Blobs(1, rows);
    const Subspace pca(data, {SubspaceKind::kPca, 5});
    CHECK(Gram(pca.Project(data.x).cast<double>()).isDiagonal(1e-4));
    const Subspace linear(data, {SubspaceKind::kKpca, 5, 0});
    CHECK(
        linear.Project(Blobs(2).x).cwiseAbs().isApprox(pca.Project(Blobs(2).x).cwiseAbs(), 1e-3F));
  }
}

TEST_CASE("LDA ignores a strong direction that tells the classes nothing") {
  Random random(5);
  Labelled data{RandomUniform(200, 2, random).cast<float>(), {}, 2};
  for (int row = 0; row < 200; ++row) {
    data.labels.push_back(row % 2);
    data.x.row(row) = Eigen::RowVector2f(10 * data.x(row, 0),
                                         0.1F * data.x(row, 1) + static_cast<float>(row % 2));
  }
  const MatrixF z = Subspace(data, {.kind = SubspaceKind::kLda, .shrinkage = 1e-3}).Project(data.x);
  REQUIRE(z.cols() == 1);
  for (int row = 0; row < 200; ++row) CHECK((z(row, 0) * z(0, 0) > 0) == (row % 2 == 0));
}

TEST_CASE("kernel discriminant analysis separates rings, which no line can") {
  Labelled data{MatrixF(40, 2), {}, 2};
  for (int row = 0; row < 40; ++row) {
    data.labels.push_back(row % 2);
    data.x.row(row) << std::cos(static_cast<float>(row)), std::sin(static_cast<float>(row));
    data.x.row(row) *= row % 2 == 0 ? 1.0F : 3.0F;
  }
  const MatrixF z = Subspace(data, {.kind = SubspaceKind::kKda, .gamma = 2}).Project(data.x);
  for (int row = 0; row < 40; ++row) CHECK((z(row, 0) * z(0, 0) > 0) == (row % 2 == 0));
}

TEST_CASE("folds never split a group, and never leave a class with nothing to fit") {
  const std::vector<int> groups{0, 0, 1, 1, 2, 3, 3};
  Labelled data{MatrixF(7, 1), {0, 0, 0, 0, 0, 1, 1}, 2};
  data.x << 0, 0, 1, 1, 2, 3, 3;
  Index held_out = 0;
  for (const Fold& fold : MakeFolds(data, groups, 5)) {
    const std::set<float> fitted(fold.fit.x.data(), fold.fit.x.data() + fold.fit.x.size());
    CHECK(fitted.contains(3));
    for (const float group : fold.held_out.x.reshaped()) CHECK_FALSE(fitted.contains(group));
    held_out += fold.held_out.x.rows();
  }
  CHECK(held_out == 5);
  CHECK(MakeFolds(data, data.labels, 5).empty());
}

TEST_CASE("tuning replaces bad settings, unless the folds cannot judge them") {
  const std::vector<Fold> folds{{Blobs(1), Blobs(2)}};
  const std::vector<Fold> one_each{{Blobs(1, 3), Blobs(2)}};
  CHECK(TuneElm(one_each, {.solver = Solver::kGelm, .nodes = 100, .ridge = 1e6}).ridge == 1e6);
  CHECK(TuneElm(folds, {.solver = Solver::kRelm, .nodes = 100, .ridge = 1e6}).ridge < 1e6);
}

}  // namespace facetally::elm
