#pragma once

#include <optional>
#include <string>

#include "inference/pack.h"
#include "media/input/source.h"

// What the pipeline is measured against. Both return frames a second, start-up not counted.
namespace facetally {

// FFmpeg decoding the video, with no colour conversion.
double DecodingFps(const std::string& video, const SourceOptions& options);

// What people write today, on the video's first frames: cv::VideoCapture, FaceDetectorYN on every
// full frame and FaceRecognizerSF on every face, all with OpenCV's defaults.
double StockLoopFps(const std::string& video, const Pack& pack, int threads, int max_frames);

// Why the stock loop cannot run with this build and pack, if it cannot.
std::optional<std::string> StockLoopObstacle(const Pack& pack);

}  // namespace facetally
