#include "eval/learner.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "elm/delm_classifier.h"
#include "elm/elm_classifier.h"
#include "elm/tuning.h"

namespace facetally {
namespace {

constexpr int kFolds = 3;

elm::Solver SolverNamed(const std::string& name) {
  using enum elm::Solver;
  return std::map<std::string, elm::Solver>{
      {"elm", kElm}, {"relm", kRelm}, {"gelm", kGelm}, {"gelml21", kGelml21}}
      .at(name);
}

elm::SubspaceKind SubspaceNamed(const std::string& name) {
  using enum elm::SubspaceKind;
  return std::map<std::string, elm::SubspaceKind>{
      {"none", kNone}, {"pca", kPca}, {"lda", kLda}, {"kpca", kKpca}, {"kda", kKda}}
      .at(name);
}

}  // namespace

elm::Labelled Flatten(const Dataset& data, bool with_mirrored, std::vector<int>* groups) {
  elm::Labelled flat{{}, {}, static_cast<int>(data.classes.size())};
  elm::Index rows = 0;
  for (const Item& item : data.items)
    rows += item.rows.rows() + (with_mirrored ? item.mirrored.rows() : 0);
  flat.x.resize(rows, data.items.front().rows.cols());
  int group = 0;
  const auto append = [&](const elm::MatrixF& part, int label) {
    if (part.rows() == 0) return;
    flat.x.middleRows(std::ssize(flat.labels), part.rows()) = part;
    flat.labels.insert(flat.labels.end(), part.rows(), label);
    if (groups != nullptr) groups->insert(groups->end(), part.rows(), group);
  };
  for (const Item& item : data.items) {
    append(item.rows, item.label);
    if (with_mirrored) append(item.mirrored, item.label);
    ++group;
  }
  return flat;
}

int MajorityClass(const elm::MatrixF& scores) {
  std::vector<std::pair<int, float>> support(scores.cols());
  for (const int choice : elm::BestColumns(scores)) ++support[choice].first;
  for (elm::Index label = 0; label < scores.cols(); ++label)
    support[label].second = scores.col(label).sum();
  return static_cast<int>(std::ranges::max_element(support) - support.begin());
}

Learner::Learner(const std::string& method, const EvalOptions& options, std::uint64_t seed)
    : is_delm_(method == "delm"),
      fixed_(options.no_tune || (is_delm_ ? options.paper || options.width || options.c
                                          : options.graph || options.ridge)),
      raw_pixels_(options.features == "pixels" && options.subspace == "none"),
      subspace_{SubspaceNamed(options.subspace), options.dims.value_or(0)},
      delm_(options.paper ? elm::kPaperDelm : elm::DelmOptions()) {
  delm_.seed = elm_.seed = seed;
  delm_.depth = options.depth.value_or(delm_.depth);
  delm_.width = options.width.value_or(delm_.width);
  if (options.c) delm_.hidden_c = delm_.output_c = *options.c;
  if (!is_delm_) elm_.solver = SolverNamed(method);
  elm_.nodes = options.nodes.value_or(elm_.nodes);
  elm_.graph = options.graph.value_or(elm_.graph);
  elm_.ridge = options.ridge.value_or(elm_.ridge);
}

elm::MatrixF Learner::Prepared(const elm::Subspace& subspace, const elm::MatrixF& rows) const {
  elm::MatrixF x = subspace.Project(rows);
  if (!is_delm_ || delm_.sigmoid_output) return x;
  // DELM needs each sample at zero mean and unit length, as the packs' features are.
  if (raw_pixels_) x.colwise() -= x.rowwise().mean().eval();
  return elm::UnitRows(x);
}

void Learner::Tune(const Dataset& training) {
  if (fixed_) return;
  std::vector<int> groups;
  const elm::Labelled data = Flatten(training, /*with_mirrored=*/true, &groups);
  std::vector<elm::Fold> folds = elm::MakeFolds(data, groups, kFolds);
  for (elm::Fold& fold : folds) {
    const elm::Subspace subspace(fold.fit, subspace_);
    fold.fit.x = Prepared(subspace, fold.fit.x);
    fold.held_out.x = Prepared(subspace, fold.held_out.x);
  }
  if (is_delm_) {
    delm_ = elm::TuneDelmForAccuracy(folds, delm_);
  } else {
    elm_ = elm::TuneElm(folds, elm_);
  }
}

void Learner::Fit(const Dataset& training) {
  elm::Labelled data = Flatten(training, /*with_mirrored=*/true);
  const elm::Subspace subspace(data, subspace_);
  data.x = Prepared(subspace, data.x);
  if (is_delm_) {
    scores_ = [this, subspace, model = elm::DelmClassifier(data, delm_)](const elm::MatrixF& rows) {
      return elm::MatrixF(-model.Errors(Prepared(subspace, rows)));
    };
    return;
  }
  elm::ElmClassifier model(data, elm_);
  nodes_ = model.nodes();
  scores_ = [this, subspace, model = std::move(model)](const elm::MatrixF& rows) {
    return model.Scores(Prepared(subspace, rows));
  };
}

std::string Learner::DescribeSettings() const {
  if (is_delm_) {
    return fmt::format("depth {}, width {}, C {:g} and {:g}", delm_.depth, delm_.width,
                       delm_.hidden_c, delm_.output_c);
  }
  std::string text = fmt::format("input scale {:g}", elm_.input_scale);
  if (elm_.solver != elm::Solver::kElm) text += fmt::format(", ridge {:g}", elm_.ridge);
  if (elm_.solver >= elm::Solver::kGelm) text += fmt::format(", graph {:g}", elm_.graph);
  return text;
}

}  // namespace facetally
