#include "media/input/source.h"

#include "media/input/camera.h"
#include "media/input/live_source.h"
#include "media/input/paced_source.h"
#include "media/input/read_ahead.h"
#include "media/input/reconnecting_source.h"
#include "media/input/source_name.h"
#include "media/input/video_reader.h"

namespace facetally {
namespace {

std::unique_ptr<Source> OpenOnce(const std::string& source, const SourceOptions& options,
                                 const std::stop_token& stop) {
  if (KindOf(source) == SourceKind::kCamera) return OpenCamera(source, options);
  auto reader = std::make_unique<VideoReader>(source, options, stop);
  const bool needs_pacing =
      reader->info().live ? reader->arrives_in_segments() : options.paced || options.unhurried;
  if (needs_pacing) return std::make_unique<PacedSource>(std::move(reader), stop);
  if (reader->info().live || options.threads == 1) return reader;
  return std::make_unique<ReadAhead>(std::move(reader), stop);
}

}  // namespace

std::unique_ptr<Source> OpenSource(const std::string& source, const SourceOptions& options,
                                   const std::stop_token& stop) {
  const auto open = [source, options](const std::stop_token& until) {
    return OpenOnce(source, options, until);
  };
  const bool can_return =
      KindOf(source) == SourceKind::kCamera || KindOf(source) == SourceKind::kStream;
  std::unique_ptr<Source> frames =
      can_return && options.on_outage
          ? std::make_unique<ReconnectingSource>(PublicName(source), open, options, stop)
          : open(stop);
  if (!frames->info().live && !options.paced) return frames;
  return std::make_unique<LiveSource>(std::move(frames), options.span, stop);
}

}  // namespace facetally
