#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "config/config.h"
#include "face/face_models.h"
#include "recognition/subject.h"

namespace facetally {

// A photo or clip to be identified.
struct Probe {
  Subject subject;
  std::optional<Person> truth;  // Nothing for a stranger.
  std::string folder{};         // Within its set.
};

// What one method made of one probe.
struct Trial {
  const Probe* probe = nullptr;
  std::optional<Match> nearest;  // Nothing if no face was found.
  bool named = false;            // At the current threshold.

  bool stranger() const { return !probe->truth; }
  bool right() const { return nearest && probe->truth && nearest->person == probe->truth->id; }
};

// Shares are in percent, and count the probes without a face as not named.
struct OpenSetResult {
  std::string method;
  double threshold = 0;
  std::vector<Trial> trials;

  std::int64_t CountOf(bool strangers) const;
  double Rank1() const;
  // Probes named right at the threshold that names `rate` of the strangers. Nothing if there are
  // too few strangers to show that rate.
  std::optional<double> NamedAtFalseAccept(double rate) const;
  double NamedRight() const;
  double NamedWrong() const;
  double StrangersNamed() const;
  // The same trials, by their probes' folders.
  std::map<std::string, OpenSetResult> ByFolder() const;
};

// DELM, GELML21 and cosine distance to each person's mean, on the same gallery, probes and
// threshold. It refits `gallery`, which should be a scratch one.
std::vector<OpenSetResult> EvaluateOpenSet(Gallery& gallery, std::span<const Probe> probes,
                                           const FaceModels& models, const Config& config);

}  // namespace facetally
