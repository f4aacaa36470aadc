#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace facetally {

// The closed-set test's settings, as the command line gives them.
struct EvalOptions {
  std::vector<std::string> methods{"delm", "gelml21"};

  std::string features = "embedding";
  std::optional<int> size_px;
  bool detect = false;
  bool mirror = false;

  std::optional<int> train_per_class;
  std::optional<int> repeats;
  std::uint64_t seed = 1;
  std::string noise = "none";  // Which sets get foreign images: gallery, probe or both.
  std::optional<int> set_size;

  std::string subspace = "none";
  std::optional<int> dims;
  std::optional<int> nodes;
  std::optional<int> depth;
  bool paper = false;
  bool no_tune = false;
  // Giving one of these, or `paper`, turns its method's tuning off.
  std::optional<int> width;
  std::optional<double> c;
  std::optional<double> graph;
  std::optional<double> ridge;

  bool operator==(const EvalOptions&) const = default;
};

}  // namespace facetally
