#include "archive/read_tracks.h"

#include <algorithm>

#include "media/input/photo_metadata.h"
#include "pipeline/files/photo_faces.h"
#include "pipeline/files/progress_sink.h"

namespace facetally {
namespace {

constexpr double kFrameEveryS = 0.125;
constexpr double kSearchEveryS = 0.37;  // Every third of those frames.
constexpr double kFirstLooksEveryS = 0.5;

// Notes a clip's size and length as they turn out to be.
struct Extent : Sink {
  void OnFrame(const FrameResult& result) override {
    last_s = result.frame.moment.time_s;
    if (!size.empty()) return;
    size = result.frame.picture.size();
    first_s = last_s;
  }

  cv::Size size;
  double first_s = 0;
  double last_s = 0;
};

FileTracks ReadPhotoTracks(const Media& file, const MediaReader& reader) {
  const Photo photo = file.ReadAsPhoto();
  const FrameResult result{{{}, photo.picture},
                           FindProbeFaces(photo.picture, reader.models, reader.pipeline)};
  return {{.at_s = file.in_memory() ? 0 : TakenAt(file.source), .size = photo.picture.size()},
          TracksOfPhoto(result),
          photo.left_out};
}

}  // namespace

FileTracks ReadTracks(const Media& file, MediaReader reader, const Progress& progress) {
  if (file.is_photo()) return ReadPhotoTracks(file, reader);
  PipelineOptions& options = reader.pipeline;
  if (!options.exhaustive) {
    reader.source.frame_every_s = kFrameEveryS;
    options.search.interval_s = std::max(options.search.interval_s, kSearchEveryS);
    options.sampling.eager_s = kFirstLooksEveryS;
  }
  const std::unique_ptr<Source> source = OpenSource(file.source, reader.source, reader.stop);
  const SourceInfo info = source->info();
  WholeTracks tracks;
  Extent extent;
  ProgressSink reporter(info, reader.source.span, progress);
  RunWithoutNames(*source, reader, {&tracks, &extent, &reporter});

  // A face came and went somewhere among the frames that were passed over.
  const double every_s = reader.source.frame_every_s;
  const double margin_s = std::clamp(every_s - 1 / info.fps, 0.0, every_s / 2);
  const double least_s = extent.last_s + 1 / info.fps;
  const double length_s = std::max(least_s, std::min(info.duration_s, least_s + 2 * margin_s));
  FileTracks found{{.at_s = info.recorded_s,
                    .length_s = length_s,
                    .fps = info.fps,
                    .size = extent.size,
                    .timecode = info.timecode,
                    .sound_channels = info.sound_channels},
                   tracks.Take(),
                   WhatWasNotRead(*source)};
  const double first_s = reader.source.span.start_s > 0 ? 0 : extent.first_s;
  for (WholeTrack& track : found.tracks) {
    track.start_s = std::max(first_s, track.start_s - margin_s);
    track.end_s = std::min(length_s, track.end_s + margin_s + 1 / info.fps);
  }
  return found;
}

}  // namespace facetally
