#include "sinks/picture_sink.h"

#include <utility>

namespace facetally {

PictureSink::PictureSink(std::string title, const Source& source, std::string recording,
                         Display display)
    : title_(std::move(title)),
      source_(source),
      recording_(std::move(recording)),
      display_(std::move(display)) {}

void PictureSink::OnFrame(const FrameResult& result) {
  Present(overlay_.Draw(result), result.frame.moment.time_s);
  if (writer_) writer_->Write(result.frame.sound);
}

void PictureSink::OnGap(const Moment& moment) { Present(overlay_.DrawGap(), moment.time_s); }

void PictureSink::Present(const cv::Mat& image, double time_s) {
  const SourceInfo info = source_.info();
  if (!recording_.empty()) {
    if (!writer_) writer_.emplace(recording_, image.size(), info);
    writer_->Write(image, time_s);
  }
  if (display_) display_(title_, image, info.live ? std::nullopt : std::optional(time_s));
}

void PictureSink::Finish() {
  if (!writer_) return;
  writer_->Write(source_.last_sound());
  writer_->Finish();
}

}  // namespace facetally
