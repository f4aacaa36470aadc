#include "media/input/probe.h"

#include "media/input/photo.h"
#include "media/input/photo_metadata.h"
#include "media/input/video_reader.h"

namespace facetally {

FileFacts ProbeFile(const std::string& file, const std::stop_token& stop) {
  if (IsPhoto(file)) return {TakenAt(file)};
  VideoReader reader(file, {.self_contained = true}, stop);
  const std::optional<Frame> first = reader.Read();
  if (!first) throw MakeError(ErrorKind::kInterrupted, "stopped while reading {}", file);
  const SourceInfo info = reader.info();
  return {info.recorded_s, info.timecode, info.sound_channels, info.duration_s,
          first->moment.time_s};
}

}  // namespace facetally
