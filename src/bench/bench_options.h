#pragma once

#include <optional>
#include <string>

namespace facetally {

struct BenchOptions {
  std::string video;  // Empty for the demo's scene.
  std::string suite = "speed";
  std::string people;  // A folder to enroll, in place of the gallery's people.
  int rounds = 3;
  std::optional<int> sources;  // Each suite that has several has its own default.
};

}  // namespace facetally
