#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "recognition/comparison.h"
#include "store/gallery.h"

// Looks for mistakes in a gallery's labels. It compares mean embeddings, not reconstructions,
// because a model that was fitted on a wrong face rebuilds that face well.
namespace facetally {

// Samples from one origin that do not look like the rest of their person.
struct Suspect {
  std::string name;
  Origin origin;
  std::int64_t samples = 0;
  std::optional<std::string> resembles;  // Somebody else in the gallery.
};

// One person's samples that would not be named as their main look and would be as somebody else,
// who is given, or that cannot be of that look in any case.
std::map<SampleId, std::optional<std::string>> SuspectSamples(std::span<const Sample> samples,
                                                              std::span<const Origin> origins,
                                                              PersonId person,
                                                              std::span<const MeanFace> everyone,
                                                              const Comparison& comparison);

// The same for the whole gallery, by origin.
std::vector<Suspect> FindSuspects(const Gallery& gallery, const Comparison& comparison);

// Two names whose faces could be named as each other.
struct Double {
  std::string first;
  std::string second;
  float distance = 0;
};

// The closest first.
std::vector<Double> FindDoubles(const Gallery& gallery, const Comparison& comparison);

}  // namespace facetally
