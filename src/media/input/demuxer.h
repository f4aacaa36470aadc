#pragma once

#include <atomic>
#include <chrono>
#include <string>

#include "media/ffmpeg_log.h"
#include "media/input/source.h"

namespace facetally {

// Whether the file's first bytes are those of a video container, whatever its name.
bool StartsLikeVideo(const std::string& file);

// The packets of a file, standard input or a network stream. Nothing local can open the network,
// and a stream that stays silent times out.
class Demuxer {
 public:
  // Throws with the reason: an outage if the source may yet come.
  Demuxer(const std::string& source, const SourceOptions& options, std::stop_token stop);

  AVFormatContext& input() const { return *input_; }
  const std::string& name() const { return name_; }
  bool networked() const { return networked_; }

  // Starts the timeout afresh; the Reads until the next call share it.
  void RestartTimeout();
  // Null at the end, after an error, or once closed.
  ffmpeg::Packet Read();
  // What ended the reading; 0 for nothing, or the end of the file.
  int error() const { return error_; }
  // Whether anything was found to be broken so far, by it or by a decoder that shares its `opaque`.
  bool found_faults() const { return faults_.any(); }

  // Any thread may call these two.
  void Close() { closed_ = true; }
  bool closed() const { return closed_ || stop_.stop_requested(); }

 private:
  using Clock = std::chrono::steady_clock;

  static int ShouldInterrupt(void* self);
  int Open(const std::string& url, ffmpeg::Options& settings);
  [[noreturn]] void RefuseStream(const std::string& source, int status) const;

  const std::string name_;
  const bool networked_;
  const std::chrono::duration<double> timeout_;
  const std::stop_token stop_;
  std::atomic<bool> closed_ = false;
  Clock::time_point deadline_ = Clock::time_point::max();
  int error_ = 0;
  ffmpeg::FaultCount faults_;
  ffmpeg::Input input_;
};

// Throws if frames of that size are past the limit.
void RequireFrameSize(const std::string& name, int width, int height);

Error NoVideo(const std::string& name);

}  // namespace facetally
