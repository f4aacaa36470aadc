#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <span>
#include <string>

#include "media/input/source.h"

namespace facetally {

// Whether the name promises some other kind of file than VideoWriter makes.
bool MisnamesVideo(const std::string& file);

// Writes H.264 that browsers play (8-bit 4:2:0), each frame at its own time. The container is MP4
// unless the name ends in .mkv, .mov or .ts; "-" is standard output. The file is a StagedFile.
class VideoWriter {
 public:
  // Odd sizes are rounded up, since 4:2:0 needs even ones. The source's rate gives the last frame
  // its length. If it is live or has no known end, the file is written in pieces of a second, and
  // plays even if End never comes.
  // After `stop` it hurries, and does not wait long for a pipe's reader.
  VideoWriter(const std::string& file, cv::Size size, const SourceInfo& source,
              const std::stop_token& stop = {});
  ~VideoWriter();

  // A picture of another size is fitted in, with black bars.
  void Write(const cv::Mat& bgr, double time_s);
  // Ignored unless the source was said to have sound.
  void Write(std::span<const Sound> sound);
  // Completes the file. Throws if any of it could not be written.
  void End();
  // Puts it in place: after End, or at any time if it is written in pieces.
  void Commit();
  void Finish() {
    End();
    Commit();
  }

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace facetally
