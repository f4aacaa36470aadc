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

inline void CloseOutput(AVFormatContext** output) {
  if (((*output)->flags & AVFMT_FLAG_CUSTOM_IO) == 0) avio_closep(&(*output)->pb);
  avformat_free_context(*output);
}

using Input = Owner<AVFormatContext, avformat_close_input>;
using Output = Owner<AVFormatContext, CloseOutput>;
inline void CloseBytes(AVIOContext** bytes) { avio_closep(bytes); }
using Bytes = Owner<AVIOContext, CloseBytes>;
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

}  // namespace facetally::ffmpeg

namespace facetally {

struct SoundPacket {
  ffmpeg::Packet data;
  std::shared_ptr<const AVCodecParameters> codec;  // The same object for all of one stream.
};

}  // namespace facetally
