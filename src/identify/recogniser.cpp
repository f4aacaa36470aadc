#include "identify/recogniser.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "elm/delm.h"
#include "elm/matrix_store.h"
#include "identify/feature_rows.h"
#include "identify/proposer.h"

namespace facetally {

double ThresholdRule::For(std::int64_t people) const {
  const double growth = std::max(1.0, static_cast<double>(people) / base_people);
  return fixed.value_or(base - per_tenfold * std::log10(growth));
}

struct Recogniser::Models {
  struct Entry {
    PersonId person;
    std::string name;
    elm::Delm delm;
  };
  std::vector<Entry> entries;
  std::optional<elm::ElmClassifier> proposer;
};

Recogniser::Recogniser(const Gallery& gallery, const ThresholdRule& rule)
    : models_(std::make_unique<Models>()), vote_margin_(rule.vote_margin) {
  for (ModelRecord& record : gallery.Models()) {
    models_->entries.push_back({record.person, std::move(record.name), elm::Delm(record.delm)});
  }
  models_->proposer = LoadProposer(gallery);
  if (models_->proposer) elm::RequireIntact(models_->proposer->classes() == people());
  threshold_ = rule.For(people());
}

Recogniser::~Recogniser() = default;

std::int64_t Recogniser::people() const { return std::ssize(models_->entries); }

std::optional<Match> Recogniser::Nearest(const Feature& feature, PersonId except) const {
  const elm::MatrixF row = FeatureRows({&feature, 1});
  std::optional<Match> nearest;
  std::span<const Models::Entry> candidates = models_->entries;
  if (const auto& proposer = models_->proposer; proposer && except == 0) {
    elm::RequireIntact(proposer->inputs() == row.cols());
    candidates = candidates.subspan(elm::BestColumns(proposer->Scores(row)).front(), 1);
  }
  for (const Models::Entry& entry : candidates) {
    if (entry.person == except) continue;
    if (entry.delm.inputs() != row.cols()) {
      throw Error("the gallery's models do not fit these features; run `facetally train`");
    }
    const float distance = std::max(0.0F, entry.delm.Distances(row)(0));
    if (!nearest || distance < nearest->distance) nearest = {entry.person, entry.name, distance};
  }
  return nearest;
}

}  // namespace facetally
