#pragma once

#include <optional>
#include <string>

#include "media/source.h"
#include "media/video_writer.h"
#include "sinks/overlay.h"
#include "sinks/window.h"

namespace facetally {

// Draws one source's overlay once, for a recording, a window or both.
class PictureSink : public Sink {
 public:
  // `recording` may be empty and `window` null. The file is created with the first frame.
  PictureSink(std::string title, const Source& source, std::string recording, Window* window);

  void OnFrame(const FrameResult& result) override;
  void OnGap(const Moment& moment) override;
  void Finish() override;

 private:
  void Present(const cv::Mat& image, double time_s);
  std::string title_;
  const Source& source_;
  std::string recording_;
  Window* window_;
  Overlay overlay_;
  std::optional<VideoWriter> writer_;
};

}  // namespace facetally
