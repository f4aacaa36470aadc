#pragma once

#include <map>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "gallery/gallery.h"
#include "identify/recipe.h"
#include "pipeline/footage.h"

// Enrolment has two steps. Planning does the slow work and touches nothing; storing is one
// transaction.
namespace facetally {

struct EnrolLimits {
  int max_samples = 20;  // From one source.
  double live_s = 5;     // How long a camera or a stream is watched, unless told.
};

struct EnrolOptions {
  EnrolLimits limits;
  SourceOptions source;
  PipelineOptions pipeline;
  std::optional<int> face;  // The member of the cast to take, from 1; otherwise the lead.
};

struct EnrolRequest {
  std::string name;
  std::vector<std::string> sources;
  // What the gallery has of this person already.
  std::vector<Origin> known_origins;
  std::vector<Feature> known_features;
};

EnrolRequest MakeEnrolRequest(const Gallery& gallery, const std::string& name,
                              std::vector<std::string> sources);

// What becomes of one source.
struct SourcePlan {
  std::string source;
  Origin origin;
  std::vector<Sample> samples;         // To be stored.
  std::map<std::string, int> skipped;  // Faces, by reason.
  int other_people = 0;
  bool already_enrolled = false;
  std::string unusable;                // Why it has no face of this person's, if it has none.
  std::optional<std::string> failure;  // Why it could not be read.
};

struct EnrolPlan {
  std::string name;
  std::vector<SourcePlan> sources;
  std::optional<std::string> refusal;  // Why nothing is taken, and what to do.
  std::vector<std::string> warnings;

  std::vector<Feature> NewFeatures() const;
};

// Reads the sources, picks the person, and picks their good, varied faces.
EnrolPlan PlanEnrolment(const EnrolRequest& request, const FaceModels& models,
                        const EnrolOptions& options, const std::stop_token& stop,
                        const Progress& progress);

// Stores the plans' samples, refits, and adds warnings to the plans. A gallery that gains nothing
// is not written.
void StoreEnrolments(Gallery& gallery, const FaceModels& models, const TrainingOptions& training,
                     std::span<EnrolPlan> plans);

}  // namespace facetally
