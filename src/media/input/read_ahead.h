#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include "media/input/source.h"

namespace facetally {

// Reads a file on a thread of its own, a little ahead, so that decoding goes on while the pipeline
// waits for a face to be recognised. No frame is lost. Reading starts with the first Read.
class ReadAhead : public Source {
 public:
  ReadAhead(std::unique_ptr<Source> file, std::stop_token stop);
  ~ReadAhead() override;

  // Rethrows what ended the file, after its last frame has been taken.
  std::optional<Frame> Read() override;
  void Close() final;
  SourceInfo info() const override { return file_->info(); }
  std::optional<std::string> damage() const override;
  std::vector<Sound> last_sound() const override;

 private:
  void Fill();
  // Waits for room. False means Close.
  bool Post(Frame frame);
  bool ReadToTheEnd() const;

  const std::unique_ptr<Source> file_;
  const std::stop_token stop_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Frame> frames_;
  std::int64_t pixels_ = 0;
  bool ended_ = false;
  bool closed_ = false;
  std::exception_ptr failure_;

  std::jthread thread_;
};

}  // namespace facetally
