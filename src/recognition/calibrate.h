#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "recognition/recogniser.h"
#include "recognition/subject.h"

namespace facetally {

// The largest threshold, to four decimals, that lets at most `allowed` of the distances pass.
// Infinite if that is all of them.
double ThresholdAllowing(std::vector<float> distances, std::size_t allowed);

// How many of the strangers may pass at that rate.
std::size_t AllowedAt(double rate, std::int64_t strangers);

// How many strangers can show a false-accept rate at all: one of them may then pass.
std::int64_t StrangersNeededFor(double rate);

struct CalibrationResult {
  double threshold = 0;
  std::int64_t strangers = 0;  // With a usable face.
  std::int64_t accepted = 0;   // At the new threshold.
  bool too_few = false;        // Then the threshold was only tightened, if need be, to pass none.
  // So close to an enrolled person that they probably are that person, and were left out.
  std::vector<std::pair<std::string, Match>> not_strangers;
};

// The threshold at which `rate` of the strangers would be named.
CalibrationResult Calibrate(std::span<const Subject> strangers, const Recogniser& recogniser,
                            double rate, int set_size);

}  // namespace facetally
