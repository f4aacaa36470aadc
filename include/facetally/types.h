#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>

#include "facetally/error.h"

// The plain types that the library and its callers share.
namespace facetally {

using PersonId = std::int64_t;

struct Person {
  PersonId id = 0;  // From 1; never used again.
  std::string name;
  std::int64_t samples = 0;
};

// How much a removal took.
struct Removal {
  std::int64_t samples = 0;
  std::int64_t sightings = 0;   // At cameras,
  std::int64_t tracks = 0;      // and in indexed files.
  std::int64_t rejections = 0;  // Faces that were rejected as them, or theirs as somebody else.
  std::int64_t scenes = 0;      // Of other visits, in which they were covered.
  std::int64_t unnamed = 0;     // Sightings and tracks that stay, but have lost the name.
};

// Whether a face has a name: not decided yet, yes, or no.
enum class State : std::uint8_t { kPending, kKnown, kUnknown };

// Whether a face is somebody who is there, or a print or a screen.
enum class Liveness : std::uint8_t { kUnchecked, kLive, kPicture };

// Left eye, right eye, nose tip, left and right mouth corner; left as seen in the picture.
using Landmarks = std::array<cv::Point2f, 5>;

// A part of a source, in its own seconds; the end is exclusive.
struct TimeSpan {
  double start_s = 0;
  double end_s = std::numeric_limits<double>::infinity();
};

// What overrides the config file, which overrides the defaults.
struct EngineOptions {
  // A file, or postgresql://... Empty for the user's own, which the command line also uses.
  std::string gallery{};
  std::string models{};  // A pack's name or a folder. Empty for FACETALLY_MODELS or the gallery's.
  std::string config{};  // A YAML file.
  std::optional<int> threads{};
  std::optional<double> threshold{};  // The most distance that earns a name.
  // Called from any thread. Without it, warnings go to the log.
  std::function<void(const Warning&)> on_warning{};
};

}  // namespace facetally
