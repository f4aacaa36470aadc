#pragma once

#include <string>
#include <utility>

#include "render/json_lines.h"
#include "util/line_writer.h"

namespace facetally {

// `--events` and `--frames` for one source. Either writer may be null.
class JsonSink : public Sink {
 public:
  JsonSink(std::string source, LineWriter* events, LineWriter* frames)
      : source_(std::move(source)), events_(events), frames_(frames) {}

  void OnEvent(const Event& event) override {
    if (events_ != nullptr) events_->Write(EventJson(source_, event));
  }

  void OnFrame(const FrameResult& result) override {
    if (events_ != nullptr) events_->Begin();
    if (frames_ == nullptr) return;
    frames_->Begin();
    frames_->Write(FrameJson(source_, result));
  }

 private:
  std::string source_;
  LineWriter* events_;
  LineWriter* frames_;
};

}  // namespace facetally
