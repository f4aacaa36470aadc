#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "recognition/comparison.h"
#include "store/gallery.h"

namespace facetally {

struct Match {
  PersonId person = 0;
  std::string name;
  float distance = 0;  // Between an embedding and its reconstruction; see comparison.h.
};

// The gallery's setting that holds its GELML21 classifier, if it has one. That is closed-set: it
// proposes somebody for every face. Its classes are the people who have a model, in order of id.
inline constexpr const char* kProposerSetting = "gelml21.model";

class Crowd;
class PersonModels;
class Shortlist;

// Says whose DELM rebuilds a face best, among the people as they were when it was made.
// Immutable, so threads can share it.
class Recogniser {
 public:
  // Unless `exhaustive`, a big gallery rebuilds a face only through the models of the people
  // whose mean faces are nearest to it. It shares with an `earlier` one the models that have not
  // changed since, if the gallery can tell.
  Recogniser(const Gallery& gallery, Comparison comparison, bool exhaustive = false,
             const Recogniser* earlier = nullptr);
  // The same people under a fixed threshold.
  Recogniser(const Recogniser& other, double threshold) : Recogniser(other) {
    comparison_ = comparison_.Under(threshold);
  }

  std::int64_t people() const;
  std::int64_t loaded() const;  // Those of them whose models it had to read.
  std::map<PersonId, std::string> Names() const;
  bool Fits(const Embedding& embedding) const;  // One that an earlier pack made may not.
  const Comparison& comparison() const { return comparison_; }
  double threshold() const { return comparison_.threshold(); }

  // The person whose model rebuilds the face best, however badly; in a GELML21 gallery, the
  // person whom that proposes. Nobody is offered for a face that was rejected as them.
  std::optional<Match> Nearest(const Compared& face) const;
  // The best of everyone else.
  std::optional<Match> RunnerUp(const Compared& face, PersonId nearest) const;

 private:
  std::optional<Match> Best(const Compared& face, PersonId except) const;

  std::shared_ptr<const PersonModels> models_;
  std::shared_ptr<const Shortlist> shortlist_;
  std::shared_ptr<const Crowd> crowd_;
  Comparison comparison_;
};

}  // namespace facetally
