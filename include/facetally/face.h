#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <vector>

#include "facetally/export.h"
#include "facetally/types.h"

namespace facetally {

// A face in a photo or a frame, or a whole track of a clip. The fields are those of the JSON
// output.
struct Face {
  cv::Rect box;  // In pixels of the upright picture, cut to it.
  State state = State::kPending;
  std::optional<std::string> name;     // Only if the state is known.
  std::optional<std::string> nearest;  // The best match, however poor. It is not an identification.
  std::optional<double> distance;      // To that match.
  double threshold = 0;                // The most distance that earns a name.
  int votes = 0;                       // For the leading choice, which may be "unknown",
  int samples = 0;                     // out of this many faces.
  std::optional<std::string> flaw;     // Why this look at it is poor, such as "too small".
  std::optional<std::int64_t> track;   // From 1; nothing in a photo.

  // Only for a track of a clip, whose box and landmarks are those of its best face, at `time_s`.
  std::optional<double> time_s;
  std::optional<double> start_s;
  std::optional<double> end_s;
  std::optional<std::int64_t> frames;

  std::optional<Landmarks> landmarks;  // The classic pack finds none.
  // Of unit length: a photo's embedding, or the mean of a track's. Empty while there is none.
  std::vector<float> embedding;

  Liveness liveness = Liveness::kUnchecked;  // A picture stays pending, and has no name,
  std::optional<std::string> shows;          // but this says whom it shows, if they are known.

  float score = 0;    // How sure the detector is that it is a face, from 0 to 1.
  float quality = 0;  // Of the faces that made the embedding, from 0 to 1.
  cv::Mat crop;       // The pixels of the box in BGR, scaled down to 160 at most.
};

// A copy of an 8-bit BGR picture, with the boxes and names that `facetally run` draws.
FACETALLY_API cv::Mat Draw(const cv::Mat& image, const std::vector<Face>& faces);

}  // namespace facetally
