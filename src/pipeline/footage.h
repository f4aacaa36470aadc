#pragma once

#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "core/progress.h"
#include "face/face_models.h"
#include "gallery/records.h"
#include "media/source.h"
#include "pipeline/options.h"

namespace facetally {

// One face of a photo, or one track of a clip.
struct Take {
  std::vector<Sample> samples;  // Its good faces, with their crops.
  std::map<Flaw, int> flawed;   // How many of the others had each flaw.
  Feature centre;               // Empty if none of its faces could be described.
  // 1 for the largest, most central face in every frame that has a face; less otherwise.
  double prominence = 0;
  double first_s = 0;
  double last_s = 0;
  cv::Point2f place;  // Its first position, 0 to 1 across and down.
};

// What one source offers for enrolment.
struct Footage {
  bool photo = false;
  std::int64_t frames = 0;
  std::vector<Take> takes;
  std::optional<std::string> damage;
};

// Finds and describes the faces in a photo, a clip, a camera or a stream. `source_options.span`
// must have an end for a live source.
Footage GatherFootage(const std::string& source, const FaceModels& models,
                      const SourceOptions& source_options, const PipelineOptions& options,
                      const std::stop_token& stop, const Progress& progress);

}  // namespace facetally
