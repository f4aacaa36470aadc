#pragma once

#include <vector>

#include "identify/vote.h"

namespace facetally {

struct VoteOptions {
  int min_samples = 3;  // Before any verdict.
  int set_size = 12;
};

// A track's bounded set of good, varied faces, and the standing verdict on them.
class ImageSet {
 public:
  explicit ImageSet(const VoteOptions& options) : options_(options) {}

  // Adds a face and votes again. A full set drops the face that adds least: one of low quality,
  // close to another, or old.
  void Add(Ballot ballot, float quality, const Recogniser& recogniser);
  // Every face votes again, because the gallery has changed.
  void Recount(const Recogniser& recogniser);

  bool empty() const { return ballots_.empty(); }
  Feature Mean() const;

  // Pending until there are enough faces. A name is then kept while its distance stays just past
  // the threshold, with the figures that earned it, so that it does not flicker.
  const Verdict& verdict() const { return verdict_; }
  // The verdict when no more faces will come: pending only for an empty set.
  Verdict Conclusion(const Recogniser& recogniser) const;
  // Whether the set has enough faces for more to be of little use.
  bool ample() const {
    return std::ssize(ballots_) >= std::min(2 * options_.min_samples, options_.set_size);
  }

 private:
  void DropLeastUseful();
  void Decide(const Recogniser& recogniser);

  VoteOptions options_;
  std::vector<Ballot> ballots_;
  std::vector<float> worth_;  // Each face's quality, fading with age.
  Verdict verdict_;
};

}  // namespace facetally
