#pragma once

#include <cstdint>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

// Covering the faces in a clip or a photo.
namespace facetally {

enum class CoverStyle : std::uint8_t { kBlur, kMosaic, kSolid };

struct RedactOptions {
  // Whose faces to cover: everyone's but those to keep, or only those to hide.
  std::vector<std::string> keep{};
  std::vector<std::string> hide{};
  std::optional<CoverStyle> style{};  // By default the plan's, or else a blur.
  // A JSON file of what to cover. It is written if it does not exist, and otherwise followed in
  // place of looking for faces.
  std::string plan{};
};

// A part of a redacted file that deserves a look.
struct ReviewMoment {
  double start_s = 0;
  double end_s = 0;
  std::int64_t track = 0;  // Its id in the plan.
  std::string reason{};
  cv::Rect box{};  // Where that track is at the start; empty if it is not in the plan.
};

struct RedactReport {
  std::vector<std::string> shown{};    // The people who are named and left clear somewhere.
  std::vector<ReviewMoment> review{};  // The earliest first.
  std::vector<std::string>
      left_out{};  // What the copy lacks, a sentence each. They are warnings too.
};

}  // namespace facetally
