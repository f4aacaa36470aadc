#pragma once

#include <atomic>
#include <opencv2/core.hpp>

#include "media/input/source.h"

namespace facetally::test {

// Some black frames, after which it ends, fails, or waits to be closed.
class BlankSource : public Source {
 public:
  enum class Ending : std::uint8_t { kEnd, kFail, kBlock };

  BlankSource(int frames, Ending ending, cv::Size size = {64, 64})
      : frames_(frames), ending_(ending), black_(cv::Mat::zeros(size, CV_8UC3)) {}

  std::optional<Frame> Read() override {
    if (next_ < frames_ && !closed_) {
      const int index = next_++;
      return Frame{{index, index / 25.0, std::nullopt}, Picture(black_)};
    }
    if (ending_ == Ending::kFail) throw BadInput("the source failed");
    if (ending_ == Ending::kBlock) closed_.wait(false);
    return std::nullopt;
  }
  void Close() override {
    closed_ = true;
    closed_.notify_all();
  }
  SourceInfo info() const override { return {}; }
  std::optional<std::string> damage() const override { return "it is black"; }

  int given() const { return next_; }

 private:
  int frames_;
  Ending ending_;
  cv::Mat black_;
  std::atomic<int> next_ = 0;
  std::atomic<bool> closed_ = false;
};

}  // namespace facetally::test
