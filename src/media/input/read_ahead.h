#pragma once

#include <deque>

#include "media/input/threaded_source.h"

namespace facetally {

// Reads a file on a thread of its own, a little ahead, so that decoding goes on while the pipeline
// waits for a face to be recognised. No frame is lost. Reading starts with the first Read.
class ReadAhead : public ThreadedSource {
 public:
  ReadAhead(std::unique_ptr<Source> file, std::stop_token stop)
      : ThreadedSource(std::move(file), std::move(stop)) {}
  ~ReadAhead() override { Join(); }

  // Rethrows what ended the file, after its last frame has been taken.
  std::optional<Frame> Read() override;
  SourceInfo info() const override { return inner_->info(); }
  std::optional<std::string> damage() const override;
  std::vector<Sound> last_sound() const override;

 private:
  // Waits for room. False means Close.
  bool Post(Frame frame) override;
  bool ReadToTheEnd() const;

  std::deque<Frame> frames_;
  std::int64_t pixels_ = 0;
};

}  // namespace facetally
