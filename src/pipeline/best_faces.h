#pragma once

#include <algorithm>
#include <vector>

#include "pipeline/results.h"
#include "store/records.h"

namespace facetally {

inline float QualityOf(const FaceResult& face) { return face.quality.score; }
inline float QualityOf(const Sample& sample) { return sample.quality; }

// Adds a face to a track's best ones, of which there are at most that many, the best first.
template <typename Face>
void KeepBest(std::vector<Face>& best, Face face, std::size_t most) {
  const auto worse = std::ranges::find_if(
      best, [&](const Face& kept) { return QualityOf(kept) < QualityOf(face); });
  best.insert(worse, std::move(face));
  if (best.size() > most) best.pop_back();
}

}  // namespace facetally
