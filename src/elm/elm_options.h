#pragma once

#include <cstdint>

namespace facetally::elm {

// How an extreme learning machine's output weights are found; output_weights.h has the objectives.
enum class Solver : std::uint8_t { kElm, kRelm, kGelm, kGelml21 };

struct ElmOptions {
  Solver solver = Solver::kGelml21;
  int nodes = 4000;
  double input_scale = 1;  // Input weights are drawn from +-input_scale, and biases from +-1.
  double graph = 100;      // The paper's lambda 1.
  double ridge = 100;      // Its lambda 2.
  int iterations = 10;     // Of the L2,1 solver, at most.
  double prune = 0.01;     // A node is dead if its weights are this small beside the largest's.
  std::uint64_t seed = 1;
};

}  // namespace facetally::elm
