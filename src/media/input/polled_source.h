#pragma once

#include "media/input/video_reader.h"
#include "util/sleep.h"
#include "util/stopwatch.h"

namespace facetally {

// A URL that gives one picture a request, as a slow camera.
class PolledSource : public Source {
 public:
  PolledSource(std::unique_ptr<VideoReader> first, std::string url, SourceOptions options,
               const std::stop_token& stop)
      : url_(std::move(url)),
        options_(std::move(options)),
        info_{.fps = 1 / options_.poll_s, .size = first->info().size, .live = true},
        close_on_stop_(stop, [this] { closing_.request_stop(); }),
        reader_(std::move(first)) {
    options_.span = {};
  }

  std::optional<Frame> Read() override {
    if (!reader_) {
      if (!SleepFor(options_.poll_s - since_request_.seconds(), closing_.get_token()))
        return std::nullopt;
      since_request_ = {};
      reader_ = std::make_unique<VideoReader>(url_, options_, closing_.get_token());
    }
    return std::exchange(reader_, nullptr)->Read();
  }

  void Close() override { closing_.request_stop(); }
  SourceInfo info() const override { return info_; }

 private:
  const std::string url_;
  SourceOptions options_;
  const SourceInfo info_;
  std::stop_source closing_;
  std::stop_callback<std::function<void()>> close_on_stop_;
  std::unique_ptr<VideoReader> reader_;
  Stopwatch since_request_;
};

}  // namespace facetally
