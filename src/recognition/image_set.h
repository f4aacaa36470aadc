#pragma once

#include <vector>

#include "recognition/vote.h"

namespace facetally {

struct VoteOptions {
  int min_samples = 3;  // Faces before a name, and good ones before "unknown".
  int set_size = 12;
  bool name_early = true;  // From fewer faces, if it is sure.
};

// A track's bounded set of varied faces, and the standing decision on them.
class ImageSet {
 public:
  explicit ImageSet(const VoteOptions& options) : options_(options) {}

  // Adds a face and votes again. A full set drops the face that adds least: one of low quality,
  // close to another, or old.
  void Add(Ballot ballot, const Recogniser& recogniser);

  // The decision on all the faces of a track that has ended, of which there is at least one.
  static Decision JudgeWhole(std::span<const SightingFace> faces, const VoteOptions& options,
                             const Recogniser& recogniser);

  // Every face votes again, because the gallery has changed.
  void Recount(const Recogniser& recogniser);

  const std::vector<Ballot>& ballots() const { return ballots_; }
  bool empty() const { return ballots_.empty(); }
  int good_looks() const;

  // Pending until there is enough evidence. A name is then kept while its distance stays just past
  // the threshold, with the figures that earned it, so that it does not flicker.
  const Decision& decision() const { return decision_; }

  // The decision when no more faces will come, in which a near miss waits no longer.
  Decision Conclusion(const Recogniser& recogniser) const;

  // Whether it has as many faces as a decision should rest on.
  bool enough() const { return std::ssize(ballots_) >= Needed(1); }

  bool full() const { return std::ssize(ballots_) >= options_.set_size; }

 private:
  int Needed(int times) const { return std::min(times * options_.min_samples, options_.set_size); }
  void DropLeastUseful();
  Decision Count(const Recogniser& recogniser, bool final) const;
  void Decide(const Recogniser& recogniser);

  VoteOptions options_;
  std::vector<Ballot> ballots_;
  std::vector<float> worth_;  // Each face's quality, fading with age.
  Decision decision_;
};

}  // namespace facetally
