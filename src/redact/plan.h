#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/covers.h"
#include "facetally/types.h"

namespace facetally {

struct KeyBox {
  double time_s = 0;
  cv::Rect2f box{};
};

// One face for as long as it is either covered or not.
struct PlanTrack {
  std::int64_t id = 0;
  std::optional<std::string> name{};
  bool covered = true;
  bool doubtful = false;  // Probably no face. Left clear, it is in front of nothing.
  // By rising time, and one at least. The face is there from the first to the last, and moves in a
  // straight line between two.
  std::vector<KeyBox> boxes{};

  cv::Rect2f BoxAt(double time_s) const;
};

// What to cover in one file. docs/redaction.md has its form as JSON.
struct Plan {
  struct File {
    std::string name{};
    std::string fingerprint{};
    cv::Size size{};      // Upright.
    double length_s = 0;  // 0 for a photo.
  };

  File file{};
  std::vector<std::string> keep{};  // What it was asked for.
  std::vector<std::string> hide{};
  CoverStyle style = CoverStyle::kBlur;
  std::vector<ReviewMoment> review{};
  std::vector<PlanTrack> tracks{};

  // For a frame that is on screen during that span. A photo's is all of time.
  Covers CoversDuring(const TimeSpan& span) const;
};

// The box at that time, on the line between two.
cv::Rect2f Between(const KeyBox& from, const KeyBox& to, double time_s);

}  // namespace facetally
