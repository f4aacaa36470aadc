#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <stop_token>
#include <vector>

#include "facetally/export.h"
#include "facetally/face.h"

// The two ways to name the people in video. Engine makes both.
namespace facetally {

// Follows and names the faces in frames that you supply. Threads that share one take turns.
class FACETALLY_API Tracker {
 public:
  // `image` is 8-bit BGR, and is not kept. `time_s` never goes back; without it, the time since the
  // first call is used, and the frames are taken for a camera's, whose liveness is checked. A new
  // face may be pending until a few frames of it have been seen.
  std::vector<Face> Update(const cv::Mat& image, std::optional<double> time_s = std::nullopt);

 private:
  friend class Engine;
  class Impl;
  explicit Tracker(std::shared_ptr<Impl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<Impl> impl_;
};

struct VideoFrame {
  std::int64_t index = 0;  // From 0. A live source's dropped frames leave gaps.
  double time_s = 0;
  std::optional<std::chrono::system_clock::time_point> at;  // When a live source delivered it.
  std::vector<Face> faces;
  // Returns the picture in BGR. It is converted only when you ask, and at any later time.
  std::function<cv::Mat()> image;
};

// The frames of a camera, a file or a stream, which are read and named on other threads. A file
// loses no frame. A live source gives its newest, so a slow reader never falls behind, and is
// opened again when it fails.
class FACETALLY_API FrameStream {
 public:
  // Waits for the next frame. Nothing means the end. It throws what made the source fail, and
  // kInterrupted after `stop`, which ends only this wait.
  std::optional<VideoFrame> Next(const std::stop_token& stop = {});

  // Ends it, and waits until the source is released. Any thread may call it; the last copy's
  // destructor does.
  void Close();

 private:
  friend class Engine;
  class Impl;
  explicit FrameStream(std::shared_ptr<Impl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<Impl> impl_;
};

}  // namespace facetally
