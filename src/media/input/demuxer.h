#pragma once

#include <atomic>
#include <chrono>
#include <string>

#include "media/ffmpeg_log.h"
#include "media/input/jpeg_stream.h"
#include "media/input/source.h"
#include "media/tls/relay.h"

namespace facetally {

// Whether the file's first bytes are those of a video container, whatever its name.
bool StartsLikeVideo(const std::string& file);

// The packets of a file, standard input or a network stream. Nothing local can open the network,
// and a stream that stays silent times out.
class Demuxer {
 public:
  // Throws with the reason: an outage if the source may yet come.
  Demuxer(const std::string& source, const SourceOptions& options, std::stop_token stop);

  Demuxer(const Demuxer&) = delete;
  Demuxer& operator=(const Demuxer&) = delete;
  // Gives a server a moment to hear that we are leaving, since cameras have few sessions.
  ~Demuxer();

  AVFormatContext& input() const { return *input_; }
  const std::string& name() const { return name_; }
  bool networked() const { return networked_; }

  // Whether it is a web address that answered with one picture.
  bool is_snapshot() const { return snapshot_; }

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
  // Opens the parts of a playlist with the same checks as the playlist.
  static int OpenPart(AVFormatContext* input, AVIOContext** bytes, const char* url, int flags,
                      AVDictionary** settings);
  using Opener = std::function<int(const char* url, AVDictionary** settings)>;
  // Opens `bytes` with `open`, which is given a URL and a copy of the settings. Over TLS, they come
  // through the relay.
  int OpenChecked(std::string& url, AVDictionary** settings, AVIOContext** bytes,
                  const Opener& open);
  // The URL that FFmpeg is to open in that one's place, with settings to match.
  std::string Checked(const std::string& url, AVDictionary** settings);
  int Open(std::string url, ffmpeg::Options& settings);
  int OpenJpegs(const std::string& url);
  int FindStreams();

  const std::string name_;
  const bool networked_;
  const std::chrono::duration<double> timeout_;
  const std::string ca_file_;
  const std::stop_token stop_;
  std::optional<TlsRelay> relay_;  // If certificates are checked. It outlives FFmpeg's connections.
  bool leaving_ = false;
  bool snapshot_ = false;
  std::atomic<bool> closed_ = false;
  Clock::time_point deadline_ = Clock::time_point::max();
  int error_ = 0;
  ffmpeg::FaultCount faults_;
  decltype(AVFormatContext::io_open) open_part_ = nullptr;  // FFmpeg's own.
  ffmpeg::Bytes bytes_;  // Of a pipe or a web address, which we look at before FFmpeg does.
  std::optional<JpegStream> jpegs_;
  ffmpeg::Input input_;
};

// Throws if frames of that size are past the limit.
void RequireFrameSize(const std::string& name, int width, int height);

Error NoVideo(const std::string& name);

}  // namespace facetally
