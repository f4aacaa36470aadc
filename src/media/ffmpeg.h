#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavfilter/avfilter.h>
#include <libavformat/avformat.h>
}

#include <array>
#include <memory>
#include <string>

// Owners for FFmpeg's handles.
namespace facetally::ffmpeg {

template <typename T, void (*kFree)(T**)>
struct Deleter {
  void operator()(T* handle) const { kFree(&handle); }
};

template <typename T, void (*kFree)(T**)>
using Owner = std::unique_ptr<T, Deleter<T, kFree>>;

using Input = Owner<AVFormatContext, avformat_close_input>;
using Codec = Owner<AVCodecContext, avcodec_free_context>;
using FramePtr = Owner<AVFrame, av_frame_free>;
using Packet = Owner<AVPacket, av_packet_free>;
using Graph = Owner<AVFilterGraph, avfilter_graph_free>;

class Options {
 public:
  Options() = default;
  Options(const Options&) = delete;
  Options& operator=(const Options&) = delete;
  ~Options() { av_dict_free(&dictionary_); }

  void Set(const char* key, const std::string& value) {
    av_dict_set(&dictionary_, key, value.c_str(), 0);
  }
  AVDictionary** get() { return &dictionary_; }

 private:
  AVDictionary* dictionary_ = nullptr;
};

inline std::string ErrorText(int code) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(code, text.data(), text.size());
  return text.data();
}

// FFmpeg's own log would repeat our errors less clearly, and can show a URL's password.
inline void Silence() { av_log_set_level(AV_LOG_QUIET); }

}  // namespace facetally::ffmpeg
