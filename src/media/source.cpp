#include "media/source.h"

#include "media/camera.h"
#include "media/live_source.h"
#include "media/paced_source.h"
#include "media/source_name.h"
#include "media/video_reader.h"

namespace facetally {

std::unique_ptr<Source> OpenSource(const std::string& source, const SourceOptions& options,
                                   const std::stop_token& stop) {
  if (KindOf(source) == SourceKind::kCamera) {
    return std::make_unique<LiveSource>(OpenCamera(source, options), options.span, stop);
  }
  auto reader = std::make_unique<VideoReader>(source, options, stop);
  const bool live = reader->info().live;
  if (!live && !options.paced) return reader;
  const bool needs_pacing = !live || reader->arrives_in_segments();
  std::unique_ptr<Source> frames = std::move(reader);
  if (needs_pacing) frames = std::make_unique<PacedSource>(std::move(frames));
  return std::make_unique<LiveSource>(std::move(frames), options.span, stop);
}

}  // namespace facetally
