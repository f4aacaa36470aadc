#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "pipeline/files/batch.h"
#include "pipeline/results.h"
#include "recognition/recogniser.h"

// Sets a gallery's threshold from photos and clips of strangers.
namespace facetally {

// The largest threshold, to four decimals, that lets at most `allowed` of the distances pass.
// Infinite if that is all of them.
double ThresholdAllowing(std::vector<float> distances, std::size_t allowed);

// How many of the strangers may pass at that rate.
std::size_t AllowedAt(double rate, std::int64_t strangers);

// How many strangers can show a false-accept rate at all: one of them may then pass.
std::int64_t StrangersNeededFor(double rate);

// For each file, the decision on the face that has a name or is nearest to one.
using StrangerDecisions = std::vector<Decision>;

// Files that `identify` is asked about again and again.
class StrangerFiles {
 public:
  // Finds the photos' faces now, since those do not depend on the gallery. Throws if one cannot be
  // read.
  StrangerFiles(std::vector<Media> files, MediaReader reader, const Progress& progress);

  const std::string& name(std::size_t file) const { return files_[file].source; }
  StrangerDecisions Identify(const Recogniser& recogniser, const Progress& progress) const;

 private:
  std::vector<Media> files_;
  MediaReader reader_;
  std::vector<std::vector<FaceResult>> photo_faces_;
};

struct CalibrationResult {
  double threshold = 0;
  std::int64_t strangers = 0;  // With a usable face.
  std::int64_t accepted = 0;   // At the new threshold.
  bool too_few = false;        // Then the threshold was only tightened, if need be, to pass none.
  // The files that show an enrolled person beyond doubt, by index. They count as no strangers.
  std::vector<std::pair<std::size_t, Match>> not_strangers;
};

// The threshold at which `identify`, given a threshold, names no more than `rate` of the strangers.
// `present` is the gallery's threshold so far.
CalibrationResult Calibrate(const std::function<StrangerDecisions(double)>& identify,
                            double present, double rate);

}  // namespace facetally
