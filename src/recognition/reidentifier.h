#pragma once

#include <deque>
#include <span>

#include "recognition/track_identity.h"

namespace facetally {

// Gives a new track the evidence of a named one that showed the same person a moment ago, as in
// shot and counter-shot.
class Reidentifier {
 public:
  explicit Reidentifier(Comparison pack) : pack_(std::move(pack)) {}

  // A named track has ended.
  void Remember(const ImageSet& set, double time_s);
  // Every face votes again, because the gallery has changed.
  void Recount(const Recogniser& recogniser);
  // Drops those that ended too long before that time, or have lost their name.
  void Forget(double time_s);

  // Resumes the nearest that is surely the same person, among those and the living tracks that are
  // `out_of_view`.
  void Resume(TrackIdentity& identity, std::span<const ImageSet* const> out_of_view,
              const Recogniser& recogniser) const;

 private:
  struct Departed {
    ImageSet set;
    double left_s = 0;
  };

  // How far apart their faces are; kRuledOut unless it is surely the same person.
  double Resemblance(const ImageSet& set, const ImageSet& earlier,
                     const Recogniser& recogniser) const;

  Comparison pack_;
  std::deque<Departed> departed_;
};

}  // namespace facetally
