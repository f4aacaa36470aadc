#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>

namespace facetally {

// Writes H.264 that browsers play (8-bit 4:2:0), each frame at its own time. The container is MP4
// unless the name ends in .mkv, .mov or .ts; "-" is fragmented MP4 on standard output.
class VideoWriter {
 public:
  // Odd sizes are rounded up, since 4:2:0 needs even ones. `fps` gives the last frame its length.
  VideoWriter(const std::string& file, cv::Size size, double fps);
  ~VideoWriter();

  // A picture of another size is fitted in, with black bars.
  void Write(const cv::Mat& bgr, double time_s);
  // Completes the file, which does not play before. Throws if any of it could not be written.
  void Finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace facetally
