#pragma once

#include <cstdint>

namespace facetally::elm {

struct DelmOptions {
  int depth = 2;   // Hidden layers.
  int width = 20;  // Nodes in each.
  // The paper's C, the inverse of the ridge. It takes 1e4 to 1e8 inside and 1e16 to 1e20 in the
  // last layer; on face embeddings that collapses once a person has about `width` samples.
  double hidden_c = 100;
  double output_c = 100;
  // Past this many samples, the last layer's ridge grows in step with them. Otherwise a class with
  // many samples learns to rebuild everything, strangers included. 0 never does, as in the paper.
  int ridge_samples = 10;
  // For DelmClassifier alone: Eq. 8's sigmoid in the last layer, and Eq. 9's squared error.
  bool sigmoid_output = false;
  std::uint64_t seed = 1;
};

// The paper's own settings, each C from the middle of its range. Its width goes by the data set.
inline constexpr DelmOptions kPaperDelm{
    .hidden_c = 1e6, .output_c = 1e18, .ridge_samples = 0, .sigmoid_output = true};

}  // namespace facetally::elm
