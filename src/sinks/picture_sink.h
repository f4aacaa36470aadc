#pragma once

#include <functional>
#include <optional>
#include <string>

#include "media/input/source.h"
#include "media/output/video_writer.h"
#include "sinks/overlay.h"

namespace facetally {

// Shows a picture of the source with that title. A recorded one comes with its time.
using Display = std::function<void(const std::string& title, const cv::Mat& image,
                                   std::optional<double> time_s)>;

// Draws one source's overlay once, for a recording, a display or both.
class PictureSink : public Sink {
 public:
  // `recording` and `display` may be empty. The file is created with the first frame.
  PictureSink(std::string title, const Source& source, std::string recording, Display display);

  void OnFrame(const FrameResult& result) override;
  void OnGap(const Moment& moment) override;
  void Finish() override;

 private:
  void Present(const cv::Mat& image, double time_s);
  std::string title_;
  const Source& source_;
  std::string recording_;
  Display display_;
  Overlay overlay_;
  std::optional<VideoWriter> writer_;
};

}  // namespace facetally
