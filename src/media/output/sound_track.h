#pragma once

extern "C" {
#include <libswresample/swresample.h>
}

#include <vector>

#include "core/frame.h"
#include "media/output/encoder.h"

namespace facetally {

// Sound that is encoded afresh, as AAC. MP4 cannot hold what cameras send (G.711), and a stream may
// come back in another format. Holes become silence.
class SoundTrack {
 public:
  // In a usual layout that has room for that many channels, or for eight.
  explicit SoundTrack(Container& output, int channels = 2);

  AVStream& stream() const { return encoder_.stream(); }

  // `picture_s` is how far the video has come. False if the sound cannot be decoded, and is left
  // out.
  bool Add(const Sound& sound, double picture_s);
  void Finish();

 private:
  ffmpeg::FramePtr NewFrame() const;
  void Place(const AVFrame& samples, double time_s);
  void EncodeWaiting(bool all);

  Encoder encoder_;
  std::shared_ptr<const AVCodecParameters> codec_;  // What `decoder_` was opened for.
  ffmpeg::Codec decoder_;
  ffmpeg::Owner<SwrContext, swr_free> resampler_{swr_alloc()};
  std::vector<std::vector<float>> waiting_;  // By channel.
  std::int64_t encoded_ = 0;                 // Samples.
};

}  // namespace facetally
