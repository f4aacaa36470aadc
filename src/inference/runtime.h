#pragma once

#include <string>

namespace facetally {

// Where the networks run, and how many copies of them there may be.
struct RuntimeOptions {
  std::string device = "cpu";  // Or "opencl" or "cuda".
  int detectors = 2;           // For each input shape, of 10 to 20 MB.
  // Under OpenVINO each costs over twice the network's file in memory: about 90 MB for SFace.
  int embedders = 1;
};

}  // namespace facetally
