#pragma once

#include <array>
#include <memory>

#include "inference/manifest.h"
#include "recognition/certainty.h"
#include "recognition/face_template.h"

namespace facetally {

// What the rest of a gallery says of a face, as Crowd gives it.
struct Crowding {
  float nearness = 0;  // To those other people.
  int others = 0;
};

// The one answer to "is this the same person?", for every use. Its parameters are the pack's, which
// recognition/scale_fit.h fits. It is cheap to copy, and threads can share it.
//
// The distance is one minus the cosine, once the part that all faces share is taken out of both
// sides, times a factor for the circumstances. Equal distances are then equal evidence.
class Comparison {
 public:
  // Under the pack's own threshold.
  explicit Comparison(const DistanceScale& scale);

  // The same under another threshold, which every certainty follows.
  Comparison Under(double threshold) const;
  // The same for a search that gives a stranger that many times as many chances.
  Comparison Among(double times) const;

  // Embeddings of different lengths, or none, are as far apart as can be.
  float Distance(const Compared& a, const Compared& b, Crowding crowding = {}) const;
  bool Same(const Compared& a, const Compared& b, Certainty certainty) const {
    return Distance(a, b) <= Within(certainty);
  }

  // Between the two most alike faces of two sets, which suits sets from one scene.
  template <typename Faces, typename Others>
  float LeastDistance(const Faces& faces, const Others& others) const {
    float least = kMaxDistance;
    for (const auto& face : faces) {
      for (const auto& other : others) least = std::min(least, Distance(face, other));
    }
    return least;
  }

  double threshold() const { return threshold_; }
  // The largest distance that has that certainty, and the certainty of a distance.
  double Within(Certainty certainty) const;
  Certainty CertaintyAt(double distance) const;

  // For work in bulk. The cosine distance between centred embeddings is at most `ClearWithin` if
  // two clear faces have that certainty, and at most `AnyWithin` if any two do.
  Embedding Centred(Embedding embedding) const;
  double ClearWithin(Certainty certainty) const;
  double AnyWithin(Certainty certainty) const;
  // Whether a face is near enough to a person's mean face that their model need be asked about it.
  bool MayVoteFor(const Embedding& mean, const Embedding& face) const {
    return Distance({face, 0}, mean, {0, kPeopleOfThreshold}) <= Within(Certainty::kConceivable);
  }

  // The factor is 1 plus these, each times the pack's weight for it.
  using Terms = decltype(DistanceScale::weights);
  static Terms TermsOf(float quality_a, float quality_b, Crowding crowding);
  static double FactorOf(const Terms& terms, const Terms& weights);

 private:
  struct Parameters {
    DistanceScale scale;
    Embedding shared;      // The direction of the mean face, if the pack has one.
    double unrelated = 1;  // The plain cosine distance between two people.
  };

  double Factor(float quality_a, float quality_b, Crowding crowding) const;
  double Stricter(double tenfolds) const;

  std::shared_ptr<const Parameters> parameters_;
  double threshold_;
};

}  // namespace facetally
