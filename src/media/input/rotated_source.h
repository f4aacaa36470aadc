#pragma once

#include <memory>
#include <utility>

#include "media/input/source.h"

namespace facetally {

// Turns another source's pictures clockwise, by 90, 180 or 270 degrees.
class RotatedSource : public Source {
 public:
  RotatedSource(std::unique_ptr<Source> source, int degrees)
      : source_(std::move(source)), degrees_(degrees) {}

  std::optional<Frame> Read() override {
    std::optional<Frame> frame = source_->Read();
    if (frame) frame->picture = frame->picture.Rotated(degrees_);
    return frame;
  }

  SourceInfo info() const override {
    SourceInfo info = source_->info();
    if (degrees_ != 180) std::swap(info.size.width, info.size.height);
    return info;
  }

  void Close() override { source_->Close(); }
  std::int64_t dropped() const override { return source_->dropped(); }
  std::optional<std::string> damage() const override { return source_->damage(); }
  std::vector<Sound> last_sound() const override { return source_->last_sound(); }

 private:
  std::unique_ptr<Source> source_;
  int degrees_;
};

}  // namespace facetally
