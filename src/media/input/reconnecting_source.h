#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "media/input/source.h"
#include "util/stopwatch.h"

namespace facetally {

// A camera or a stream that is opened again, with growing pauses, whenever it fails or ends.
// Frame numbers and times start again with each opening; LiveSource gives its own.
class ReconnectingSource : public Source {
 public:
  // The opened source must end when the token is stopped.
  using Opener = std::function<std::unique_ptr<Source>(const std::stop_token&)>;

  // Waits out an outage. Any other error of the first opening is thrown, as a likely mistake.
  ReconnectingSource(std::string name, Opener open, SourceOptions options,
                     const std::stop_token& stop);

  std::optional<Frame> Read() override;
  void Close() override { closing_.request_stop(); }
  SourceInfo info() const override { return info_; }  // Of the first opening.
  std::optional<std::string> damage() const override {
    return device_ ? device_->damage() : std::nullopt;
  }
  std::vector<Sound> last_sound() const override {
    return device_ ? device_->last_sound() : std::vector<Sound>();
  }

 private:
  // Reports the start of an outage, and waits. False once closed; throws on giving up.
  bool BackOff(const Error& trouble);

  const std::string name_;
  const Opener open_;
  const SourceOptions options_;
  std::stop_source closing_;
  std::stop_callback<std::function<void()>> close_on_stop_;
  std::unique_ptr<Source> device_;
  SourceInfo info_;
  Stopwatch outage_;
  double pause_s_ = 0;  // 0 while all is well.
};

}  // namespace facetally
