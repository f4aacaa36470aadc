#pragma once

#include <functional>
#include <optional>
#include <string>

#include "media/input/source.h"
#include "media/output/video_writer.h"
#include "render/overlay.h"

namespace facetally {

// Shows a picture of the source with that title. A recorded one comes with its time.
using Display = std::function<void(const std::string& title, const cv::Mat& image,
                                   std::optional<double> time_s)>;

// Draws one source's overlay.
class PictureSink : public Sink {
 public:
  explicit PictureSink(bool marks) : overlay_(marks) {}

  void OnFrame(const FrameResult& result) override {
    Present(overlay_.Draw(result), result.frame.moment.time_s);
  }
  void OnGap(const Moment& moment) override { Present(overlay_.DrawGap(), moment.time_s); }

 protected:
  virtual void Present(const cv::Mat& image, double time_s) = 0;

 private:
  Overlay overlay_;
};

class DisplaySink : public PictureSink {
 public:
  DisplaySink(std::string title, bool live, Display display, bool marks)
      : PictureSink(marks), title_(std::move(title)), live_(live), display_(std::move(display)) {}

 protected:
  void Present(const cv::Mat& image, double time_s) override {
    display_(title_, image, live_ ? std::nullopt : std::optional(time_s));
  }

 private:
  std::string title_;
  bool live_;
  Display display_;
};

// The recording takes its place at Commit. A `live` one does so with its first frame, and plays
// however the process ends.
class RecordingSink : public PictureSink {
 public:
  RecordingSink(std::string file, const Source& source, std::stop_token stop, bool marks, bool live)
      : PictureSink(marks),
        file_(std::move(file)),
        source_(source),
        stop_(std::move(stop)),
        live_(live) {}

  void OnFrame(const FrameResult& result) override;
  void Finish() override;
  // Does nothing unless it has finished, with all that it was given written.
  void Commit();

 protected:
  void Present(const cv::Mat& image, double time_s) override;

 private:
  std::string file_;
  const Source& source_;
  std::stop_token stop_;
  bool live_;
  bool writing_ = false;  // Stays set if a write throws.
  bool whole_ = false;
  std::optional<VideoWriter> writer_;
};

}  // namespace facetally
