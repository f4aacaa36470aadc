#pragma once

#include "media/ffmpeg.h"

namespace facetally {

struct MainStream {
  AVStream* stream = nullptr;
  std::string left_out;  // As in SourceInfo.
};

// The video of a file or a stream that has several: one that can be decoded and is more than a
// thumbnail, the largest, and then the default or the first. Throws if there is none.
MainStream ChooseMainStream(AVFormatContext& input, const std::string& name);

// Whether it is sound or subtitles.
inline bool IsSideTrack(const AVStream& stream) {
  const AVMediaType type = stream.codecpar->codec_type;
  return type == AVMEDIA_TYPE_AUDIO || type == AVMEDIA_TYPE_SUBTITLE;
}

}  // namespace facetally
