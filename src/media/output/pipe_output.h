#pragma once

#include <exception>

#include "media/ffmpeg.h"
#include "util/output_file.h"

namespace facetally {

// Lets FFmpeg write to an OutputFile. Its own writes to a pipe cannot be broken off.
class PipeOutput {
 public:
  PipeOutput(const std::string& path, const std::stop_token& stop)
      : file_(path, stop),
        context_(avio_alloc_context(static_cast<unsigned char*>(av_malloc(kBufferBytes)),
                                    kBufferBytes, 1, this, nullptr, Write, nullptr)) {}
  PipeOutput(const PipeOutput&) = delete;
  PipeOutput& operator=(const PipeOutput&) = delete;
  ~PipeOutput() {
    av_freep(static_cast<void*>(&context_->buffer));
    avio_context_free(&context_);
  }

  AVIOContext* context() const { return context_; }

  // The reason for a write that failed, if one did.
  void Rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  static constexpr int kBufferBytes = 1 << 16;

  // The bytes are const from FFmpeg 7 on.
  template <typename Byte>
  static int Write(void* opaque, Byte* bytes, int size) {
    auto& self = *static_cast<PipeOutput*>(opaque);
    try {
      self.file_.Write({reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size)});
      return size;
    } catch (...) {
      self.failure_ = std::current_exception();
      return AVERROR(EIO);
    }
  }

  OutputFile file_;
  AVIOContext* context_;
  std::exception_ptr failure_;
};

}  // namespace facetally
