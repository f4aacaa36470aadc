#include "render/picture_sink.h"

namespace facetally {

void RecordingSink::OnFrame(const FrameResult& result) {
  writing_ = true;
  PictureSink::OnFrame(result);
  if (writer_) writer_->Write(result.frame.sound);
  writing_ = false;
}

void RecordingSink::Present(const cv::Mat& image, double time_s) {
  if (!writer_) {
    SourceInfo info = source_.info();
    info.live = live_;
    writer_.emplace(file_, image.size(), info, stop_);
  }
  writer_->Write(image, time_s);
  if (live_) writer_->Commit();
}

void RecordingSink::Finish() {
  if (!writer_) return;
  writer_->Write(source_.last_sound());
  writer_->End();
  whole_ = !writing_;
}

void RecordingSink::Commit() {
  if (whole_ && writer_) writer_->Commit();
}

}  // namespace facetally
