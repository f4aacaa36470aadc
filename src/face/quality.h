#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/detection.h"
#include "core/picture.h"

namespace facetally {

enum class Flaw : std::uint8_t { kSmall, kTurned, kBlurred, kUnclear };

// A face past the last three limits is poor: it is not enrolled, and cannot make a track "unknown".
struct QualityOptions {
  int min_face_px = 24;         // The box's longer side.
  double max_turn = 0.75;       // The nose's offset from between the eyes, in eye distances.
  double min_sharpness = 0.08;  // Fine detail over contrast, at 48x48 pixels.
  double min_score = 0.75;      // The detector's.
  bool use_poor_faces = true;   // As evidence for a name, if the network can read them.

  // Whether a face with that flaw may vote.
  bool Admits(std::optional<Flaw> flaw) const {
    return !flaw || (use_poor_faces && flaw != Flaw::kSmall);
  }
};

// Completes "the face is ...".
std::string_view Describe(Flaw flaw);

struct Quality {
  float score = 0;           // 0 to 1.
  std::optional<Flaw> flaw;  // What makes it poor, if it is.
  bool frontal = true;
  float readability = 1;  // Known once it has been embedded.

  // Takes in how well the network read it. Returns whether its embedding is any evidence.
  bool NoteReadability(std::optional<float> measured);
  bool fit_to_enroll() const;  // As far as the network is concerned.
  // Whether it shows enough to say that this is none of the people who are enrolled.
  bool good_look() const;
};

// Judges size, pose, sharpness and detector score. Far cheaper than extracting an embedding.
Quality Assess(const Picture& picture, const Detection& face, const QualityOptions& options);

}  // namespace facetally
