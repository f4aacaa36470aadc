#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "config/config.h"
#include "identify/verdict.h"

namespace facetally {

// The most prominent person in a photo or a clip.
struct Subject {
  std::string file;
  std::vector<Sample> faces;  // In time order. Empty if there is no usable face.
};

// What the offline commands need to read faces.
struct FaceReader {
  const FaceModels& models;
  const Config& config;
  std::stop_token stop;

  // Throws if a file cannot be read.
  std::vector<Subject> Read(const std::vector<std::string>& files, const Progress& progress) const;
};

// The subject's features as an image set of up to `set_size`, evenly spread.
std::vector<Feature> SetOf(const Subject& subject, int set_size);

// The vote on an image set that is not empty.
Verdict Judge(const std::vector<Feature>& set, const Recogniser& recogniser);

}  // namespace facetally
