#pragma once

#include <map>
#include <set>
#include <vector>

#include "pipeline/files/batch.h"
#include "pipeline/pipeline.h"

namespace facetally {

// A track that has ended, with all that is needed to name it later.
struct WholeTrack {
  TrackId id{};
  // From its first frame to its last, in which it was still surely the same face.
  double start_s = 0;
  double end_s = 0;
  double middle_s = 0;                // Far from any cut at its ends.
  cv::Rect box{};                     // At `middle_s`.
  std::vector<SightingFace> faces{};  // At least one.
  std::vector<Sample> crops{};        // Of the best of them.
  bool clear = false;                 // One of them can be read well.
  std::set<TrackId> beside{};         // Those that shared a frame with it.
};

// Gathers one source's tracks, leaving out those in which no face could be read.
class WholeTracks : public Sink {
 public:
  explicit WholeTracks(bool keep_crops = true) : keep_crops_(keep_crops) {}

  void OnEvent(const Event& event) override;
  void OnFrame(const FrameResult& result) override;

  // By rising id, once the source has ended.
  std::vector<WholeTrack> Take();

 private:
  struct Living {
    WholeTrack track;
    double confirmed_s = 0;              // When a face last showed that it was the same person.
    std::vector<FaceResult> looks;       // The best first.
    std::map<double, cv::Rect> boxes{};  // By time.
  };

  bool keep_crops_;
  std::map<TrackId, Living> living_;
  std::vector<WholeTrack> ended_;
};

// One for each face of a photo that could be read.
std::vector<WholeTrack> TracksOfPhoto(const FrameResult& photo, bool keep_crops = true);

// Runs a source through the pipeline with nobody enrolled, so that what comes out does not depend
// on the gallery.
void RunWithoutNames(Source& source, const MediaReader& reader, const std::vector<Sink*>& sinks,
                     const PlanCovers& covers = nullptr);

}  // namespace facetally
