#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "core/frame.h"
#include "media/output/container.h"

namespace facetally {

// Told in a sentence what a copy lacks.
using NoteLoss = std::function<void(const std::string&)>;

// The sound and subtitle tracks of a file, in a copy of it. Each is copied as it is where the
// container allows, and converted otherwise. Of its metadata it keeps its language and its role.
class SideTracks {
 public:
  SideTracks(const AVFormatContext& input, Container& output, NoteLoss note);
  ~SideTracks();

  // Those of a track that cannot be kept are passed over.
  void Add(std::span<const Sound> packets);
  void Finish();

  class Track;

 private:
  NoteLoss note_;
  std::map<int, std::unique_ptr<Track>> tracks_;  // By the input's stream.
};

}  // namespace facetally
