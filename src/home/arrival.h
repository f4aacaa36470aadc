#pragma once

#include "home/visit.h"
#include "pipeline/results.h"

// What a visit keeps of the moment at which it is announced.
namespace facetally {

// `process` tells its id from those of other processes that share the gallery.
Visit NewVisit(const std::string& source, std::optional<int> process, ClockTime now);

// The name, or whom a picture shows, and the evidence.
void NoteDecision(Visit& visit, const Decision& decision);

// The `crop`, or without one the face as it is now, and the scene with a frame round it. Both have
// the frame's covers.
void TakePictures(Visit& visit, const cv::Mat& crop, const FaceResult& face,
                  const FrameResult& result);

}  // namespace facetally
