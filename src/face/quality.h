#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/detection.h"
#include "core/picture.h"

namespace facetally {

struct QualityOptions {
  int min_face_px = 24;         // The box's longer side.
  double max_turn = 0.75;       // The nose's offset from between the eyes, in eye distances.
  double min_sharpness = 0.08;  // Fine detail over contrast, at 48x48 pixels.
  double min_score = 0.75;      // The detector's.
};

enum class Flaw : std::uint8_t { kSmall, kTurned, kBlurred, kUnclear };

// Completes "the face is ...".
std::string_view Describe(Flaw flaw);

struct Quality {
  float score = 0;           // 0 to 1; only for ranking faces.
  std::optional<Flaw> flaw;  // Why the face is not worth recognising, if it is not.
};

// Judges size, pose, sharpness and detector score. Far cheaper than extracting a feature.
Quality Assess(const Picture& picture, const Detection& face, const QualityOptions& options);

}  // namespace facetally
