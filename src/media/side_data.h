#pragma once

#include <algorithm>
#include <span>

#include "media/ffmpeg.h"

// What a container says of a stream besides its codec. FFmpeg 7 moved it.
namespace facetally::ffmpeg {

// Empty if there is none of that type.
inline std::span<const std::uint8_t> SideData(const AVStream& stream, AVPacketSideDataType type) {
#if LIBAVFORMAT_VERSION_MAJOR >= 61
  const AVPacketSideData* side = av_packet_side_data_get(stream.codecpar->coded_side_data,
                                                         stream.codecpar->nb_coded_side_data, type);
  if (side == nullptr) return {};
  return {side->data, side->size};
#else
  std::size_t size = 0;
  const std::uint8_t* data = av_stream_get_side_data(&stream, type, &size);
  return {data, size};
#endif
}

inline void SetSideData(AVStream& stream, AVPacketSideDataType type,
                        std::span<const std::uint8_t> bytes) {
  if (bytes.empty()) return;
#if LIBAVFORMAT_VERSION_MAJOR >= 61
  std::uint8_t* data =
      av_packet_side_data_new(&stream.codecpar->coded_side_data,
                              &stream.codecpar->nb_coded_side_data, type, bytes.size(), 0)
          ->data;
#else
  std::uint8_t* data = av_stream_new_side_data(&stream, type, bytes.size());
#endif
  std::ranges::copy(bytes, data);
}

}  // namespace facetally::ffmpeg
