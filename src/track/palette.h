#pragma once

#include "core/picture.h"

namespace facetally {

// Differences that call for a check, and that withhold a name until one succeeds.
inline constexpr float kDriftedLevels = 7;
inline constexpr float kFadedLevels = 12;

// The colours of a face and of its surroundings, whatever their places. It hardly changes as a head
// moves or turns, and does change through a dissolve or a wipe to somebody else.
class Palette {
 public:
  Palette() = default;
  Palette(const Picture& picture, const cv::Rect2f& face);

  // In 8-bit levels; 0 if either is empty.
  float Difference(const Palette& other) const;

 private:
  cv::Mat levels_;  // A sorted row for each channel of each region.
};

}  // namespace facetally
