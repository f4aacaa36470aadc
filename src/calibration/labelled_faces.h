#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "calibration/degrade.h"
#include "eval/labelled_sets.h"
#include "pipeline/files/batch.h"
#include "store/records.h"

// The faces that a pack is calibrated on.
namespace facetally {

// A file's faces are seen as they are, which is condition 0, and then under each Degradation.
inline constexpr std::size_t kConditions = 1 + kDegradations.size();

struct LabelledFile {
  static constexpr int kStranger = -1;

  Media media;
  int set = 0;
  int person = kStranger;  // Numbered through all sets.
  bool enrolled = false;
  bool held_out = false;  // A probe or a stranger that takes no part in the fit.
  // Nothing for a condition that was not tried, and no faces where none could be read.
  std::array<std::optional<std::vector<SightingFace>>, kConditions> faces{};

  bool is_stranger() const { return person == kStranger; }
  bool has(std::size_t condition) const { return !in(condition).empty(); }
  std::span<const SightingFace> in(std::size_t condition) const {
    if (const auto& tried = faces[condition]) return *tried;
    return {};
  }
};

// Their files, without any faces yet. Probes of somebody who is not enrolled are left out.
std::vector<LabelledFile> ListLabelled(std::span<const LabelledSet> sets);

// What a sample of the files says of the network itself.
struct NetworkTraits {
  OutputLengths lengths;
  double duplicate = 0;
};
NetworkTraits MeasureNetwork(std::span<const LabelledFile> files, const MediaReader& reader,
                             const Progress& progress);

// Finds each file's main face as `identify` does, and then again in degraded copies.
void ReadLabelled(std::span<LabelledFile> files, const MediaReader& reader, const Monitor& monitor);

}  // namespace facetally
