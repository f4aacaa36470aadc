#pragma once

#include <deque>

#include "media/ffmpeg.h"

namespace facetally {

// The JPEG pictures in a stream of bytes, whatever lies between them. FFmpeg gives a piped picture
// only once the next has begun, and refuses the multipart streams of cameras that place or name
// their boundaries in their own way.
class JpegStream {
 public:
  // Whether the bytes are multipart, or begin as a JPEG does. It uses none of them up.
  static bool Suits(AVIOContext& bytes);

  explicit JpegStream(AVIOContext& bytes) : bytes_(bytes) {}

  // Whether at least that many pictures are left. It waits for them.
  bool Has(std::size_t pictures);

  // As soon as its last byte has come. Null at the end, or after an error.
  ffmpeg::Packet Next();

  bool multipart() const;
  // Of the latest picture that was read.
  int width() const { return width_; }
  int height() const { return height_; }

 private:
  // These return false at the end.
  bool ReadPicture();
  bool Take(std::size_t count);
  // The code of the next marker; 0 at the end.
  int TakeUpToMarker();

  AVIOContext& bytes_;
  std::vector<std::uint8_t> picture_;
  std::deque<ffmpeg::Packet> ready_;
  std::int64_t count_ = 0;
  int width_ = 0;
  int height_ = 0;
};

}  // namespace facetally
