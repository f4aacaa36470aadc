#include "media/input/source.h"

#include "media/input/camera.h"
#include "media/input/camera_devices.h"
#include "media/input/live_source.h"
#include "media/input/paced_source.h"
#include "media/input/polled_source.h"
#include "media/input/read_ahead.h"
#include "media/input/reconnecting_source.h"
#include "media/input/rotated_source.h"
#include "media/input/source_name.h"
#include "media/input/standby_reader.h"
#include "media/input/video_reader.h"

namespace facetally {
namespace {

std::unique_ptr<Source> OpenVideo(const std::string& source, const SourceOptions& options,
                                  const std::stop_token& stop) {
  auto reader = VideoReader::Open(source, options, stop);
  if (reader->is_snapshot() && options.poll_s > 0)
    return std::make_unique<PolledSource>(std::move(reader), source, options, stop);
  const bool needs_pacing =
      reader->info().live ? reader->arrives_in_segments() : options.paced || options.unhurried;
  if (needs_pacing)
    return std::make_unique<PacedSource>(std::move(reader), PublicName(source), stop);
  if (reader->info().live && options.needs_decoding)
    return std::make_unique<StandbyReader>(std::move(reader), options.needs_decoding);
  if (reader->info().live || options.threads == 1) return reader;
  return std::make_unique<ReadAhead>(std::move(reader), stop);
}

}  // namespace

std::optional<std::string> WhatWasNotRead(const Source& source) {
  std::optional<std::string> damage = source.damage();
  const std::string left_out = source.info().left_out;
  if (left_out.empty()) return damage;
  return damage ? *damage + ". " + left_out : left_out;
}

std::unique_ptr<Source> OpenSource(const std::string& source, const SourceOptions& options,
                                   const std::stop_token& stop) {
  const auto camera =
      KindOf(source) == SourceKind::kCamera ? std::make_shared<CameraFinder>(source) : nullptr;
  const auto open = [source, options, camera](const std::stop_token& until) {
    return camera ? OpenCamera(camera->Find(), options, until) : OpenVideo(source, options, until);
  };
  const bool can_return = camera || KindOf(source) == SourceKind::kStream;
  std::unique_ptr<Source> frames =
      can_return && options.on_outage
          ? std::make_unique<ReconnectingSource>(PublicName(source), open, options, stop)
          : open(stop);
  if (frames->info().live || options.paced)
    frames = std::make_unique<LiveSource>(std::move(frames), options.span, stop);
  if (options.rotation == 0) return frames;
  return std::make_unique<RotatedSource>(std::move(frames), options.rotation);
}

}  // namespace facetally
