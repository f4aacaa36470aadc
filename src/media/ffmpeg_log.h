#pragma once

#include <atomic>

#include "media/ffmpeg.h"

// FFmpeg has one log for the whole process, and it is the host's unless CaptureFfmpegLog is called.
namespace facetally::ffmpeg {

// Keeps one of our contexts out of the host's log, which by default prints. Does nothing once the
// log is captured.
void KeepQuiet(AVCodecContext& codec);
void KeepQuiet(AVFormatContext& format);
// The same for the decoders that FFmpeg opens by itself, with these options.
void KeepQuiet(AVDictionary*& codec_options);

// Some demuxers, and H.264 on several threads, pass over damage and tell only the log. Once that is
// captured, such reports are counted here for the contexts whose `opaque` is this object.
class FaultCount {
 public:
  FaultCount();
  FaultCount(const FaultCount&) = delete;
  FaultCount& operator=(const FaultCount&) = delete;
  ~FaultCount();

  void Add() { ++count_; }
  bool any() const { return count_ > 0; }

 private:
  std::atomic<int> count_ = 0;
};

// Whether, since the last call, the captured log has told of a picture that was refused on this
// thread for its size. FFmpeg's status codes do not tell that from damage.
bool RefusedASize();

// What else the captured log has told on this thread since the last call.
struct Remarks {
  std::string last_error;
  bool asked_for_sha256 = false;  // A server did, for its digest of the password.
};
Remarks TakeRemarks();

}  // namespace facetally::ffmpeg
