#pragma once

#include <string>

namespace facetally {

// Where the networks run, and how many copies of them there may be.
struct RuntimeOptions {
  std::string device = "cpu";  // Or "opencl" or "cuda".
  int detectors = 2;           // For each input shape.
  int embedders = 1;
};

}  // namespace facetally
