#pragma once

#include <cstdint>
#include <optional>

#include "elm/delm_options.h"
#include "elm/elm_options.h"
#include "store/gallery.h"

namespace facetally {

struct TrainingOptions {
  elm::DelmOptions delm;
  // Embeddings have fewer numbers than a gallery has people, so the layer must be far from linear.
  elm::ElmOptions gelml21{.input_scale = 6, .graph = 0.1, .ridge = 10, .iterations = 5};
};

// What proposes a person for a face. Either way, that person's DELM has the last word.
enum class Method : std::uint8_t { kDelm, kGelml21 };

// "delm" or "gelml21"; it throws for any other.
Method MethodNamed(const std::string& name);

// A threshold that was measured, and the size of the gallery then.
struct Calibration {
  double threshold = 0;
  int people = 1;
};

// What `train` decided for a gallery. It is stored there, and later enrollments and removals follow
// it.
struct TrainingSettings {
  Method method = Method::kDelm;
  std::optional<TrainingOptions> tuned;  // Takes the place of the config's.
  std::optional<Calibration> calibration;

  static TrainingSettings Load(const Gallery& gallery);
  void Store(Gallery& gallery) const;  // Inside Gallery::Write.
};

}  // namespace facetally
