#include "sinks/picture_sink.h"

namespace facetally {

void RecordingSink::OnFrame(const FrameResult& result) {
  PictureSink::OnFrame(result);
  if (writer_) writer_->Write(result.frame.sound);
}

void RecordingSink::Present(const cv::Mat& image, double time_s) {
  if (!writer_) writer_.emplace(file_, image.size(), source_.info(), stop_);
  writer_->Write(image, time_s);
}

void RecordingSink::Finish() {
  if (!writer_) return;
  writer_->Write(source_.last_sound());
  writer_->Finish();
}

}  // namespace facetally
