#pragma once

#include <map>
#include <string>
#include <vector>

#include "pipeline/files/batch.h"
#include "recognition/face_template.h"
#include "store/records.h"

namespace facetally {

// One face of a photo, or one track of a clip.
struct FaceTrack {
  std::vector<Sample> samples;  // Its good faces, with their crops.
  std::map<Flaw, int> flawed;   // How many of the others had each flaw.
  FaceTemplate centre;          // Empty if none of its faces could be embedded.
  // 1 for the largest, most central face in every frame that has a face; less otherwise.
  double prominence = 0;
  double first_s = 0;
  double last_s = 0;
  cv::Point2f place;  // Its first position, 0 to 1 across and down.
};

// What one source offers for enrollment.
struct SourceFaces {
  bool photo = false;
  std::int64_t frames = 0;
  std::vector<FaceTrack> tracks;
  std::optional<std::string> damage;
  int helpful_rotation = 0;
};

// Which faces become samples.
enum class Kept : std::uint8_t {
  kGood,
  kFitToEnroll,  // Poor ones too, if the network reads them fairly well.
  kProbes,       // Of a photo, whatever `identify` would judge; of a clip, the good ones.
};

// Finds and embeds the faces in a photo, a clip, a camera or a stream. For a live source, the
// reader's span must have an end.
SourceFaces GatherFaces(const Media& media, const MediaReader& reader, const Progress& progress,
                        Kept kept);

}  // namespace facetally
