#pragma once

#include <memory>
#include <string>
#include <vector>

#include "elm/delm.h"
#include "recognition/face_template.h"
#include "store/gallery.h"

namespace facetally {

struct PersonModel {
  MeanFace mean;
  std::string version;
  elm::Delm delm;
  float best_quality;  // Of their samples.
  std::vector<Embedding> rejected;

  // What their DELM makes of a face. The further that is from the face, the less it is theirs.
  FaceTemplate Rebuilt(const Embedding& face) const;
};

// Everyone's DELM, read from a gallery, by rising id. Immutable.
class PersonModels {
 public:
  // It shares with the `earlier` ones those that have not changed since, if the gallery can tell.
  // Throws elm::DamagedModel.
  PersonModels(const Gallery& gallery, const PersonModels* earlier);

  int size() const { return static_cast<int>(models_.size()); }
  const PersonModel& operator[](int index) const { return *models_[index]; }
  elm::Index inputs() const { return inputs_; }    // The length of an embedding.
  std::int64_t loaded() const { return loaded_; }  // How many it had to read.

 private:
  std::shared_ptr<const PersonModel> Unchanged(const ModelVersion& now) const;

  std::vector<std::shared_ptr<const PersonModel>> models_;
  elm::Index inputs_ = 0;
  std::int64_t loaded_ = 0;
};

}  // namespace facetally
