#include "sinks/picture_sink.h"

#include <utility>

namespace facetally {

PictureSink::PictureSink(std::string title, const SourceInfo& info, std::string recording,
                         Window* window)
    : title_(std::move(title)), info_(info), recording_(std::move(recording)), window_(window) {}

void PictureSink::OnFrame(const FrameResult& result) {
  const cv::Mat image = overlay_.Draw(result);
  const double time_s = result.frame.moment.time_s;
  if (!recording_.empty()) {
    if (!writer_) writer_.emplace(recording_, image.size(), info_.fps);
    writer_->Write(image, time_s);
  }
  if (window_ != nullptr) {
    window_->Show(title_, image, info_.live ? std::nullopt : std::optional(time_s));
  }
}

void PictureSink::Finish() {
  if (writer_) writer_->Finish();
}

}  // namespace facetally
