#pragma once

extern "C" {
#include <libswresample/swresample.h>
}

#include <array>
#include <vector>

#include "core/frame.h"
#include "media/output/encoder.h"

namespace facetally {

// A recording's sound. It is always encoded afresh, as stereo AAC, because MP4 cannot hold what
// cameras send (G.711), and a stream may come back in another format. Holes become silence.
class SoundTrack {
 public:
  SoundTrack(AVFormatContext& output, const Encoder::Checker& check);

  // `picture_s` is how far the video has come. Sound that cannot be decoded is left out.
  void Add(const Sound& sound, double picture_s);
  void Finish();

 private:
  void Place(const AVFrame& samples, double time_s);
  void EncodeWaiting(bool all);

  Encoder encoder_;
  std::shared_ptr<const AVCodecParameters> codec_;  // What `decoder_` was opened for.
  ffmpeg::Codec decoder_;
  ffmpeg::Owner<SwrContext, swr_free> resampler_{swr_alloc()};
  std::array<std::vector<float>, 2> waiting_;
  std::int64_t encoded_ = 0;  // Samples.
};

}  // namespace facetally
