#pragma once

#include <filesystem>

namespace facetally {

// Clips of three people, named by their roles, in the user's cache.
struct SampleClips {
  SampleClips();

  bool present() const;
  // Runs fetch_samples.py, which needs python3 and pip.
  void Fetch() const;

  std::filesystem::path actor;      // 20 s, by Wolfgang Langer on Pexels.
  std::filesystem::path presenter;  // 2.4 s.
  std::filesystem::path passenger;  // 4 s.
};

}  // namespace facetally
