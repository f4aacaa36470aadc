#include "pipeline/files/identify_file.h"

#include <algorithm>
#include <map>

#include "media/input/source_name.h"
#include "pipeline/files/photo_faces.h"
#include "pipeline/files/progress_sink.h"
#include "pipeline/pipeline.h"

namespace facetally {
namespace {

struct BestFrame {
  cv::Rect bounds;  // The size can change midway.
  cv::Mat thumbnail;
};

struct TrackList : Sink {
  void OnEvent(const Event& event) override {
    if (event.kind != EventKind::kLeft) return;
    TrackSummary& track = tracks.emplace_back(event.track);
    BestFrame& best = best_frames[track.id];
    track.best.box = cv::Rect(track.best.box) & best.bounds;
    track.thumbnail = std::move(best.thumbnail);
    best_frames.erase(track.id);
  }

  void OnFrame(const FrameResult& result) override {
    helpful_rotation = std::max(helpful_rotation, result.helpful_rotation);
    const Picture& picture = result.frame.picture;
    for (const FaceResult& face : result.faces) {
      if (face.best) best_frames[face.track] = {picture.bounds(), ThumbnailOf(picture, face.box)};
    }
  }

  std::vector<TrackSummary> tracks;
  std::map<TrackId, BestFrame> best_frames;
  int helpful_rotation = 0;
};

}  // namespace

Identities IdentifyFile(const Media& file, const MediaReader& reader,
                        const RecogniserSlot& recogniser, const Progress& progress) {
  if (file.is_photo()) {
    const Photo photo = file.ReadAsPhoto();
    const Picture picture = photo.picture.Rotated(reader.source.rotation);
    FrameResult result{
        {{}, picture},
        IdentifyPhotoFaces(picture, reader.models, reader.pipeline, *recogniser.Get())};
    return {std::move(result), {}, photo.left_out};
  }
  const std::unique_ptr<Source> source = OpenSource(file.source, reader.source, reader.stop);
  if (source->info().live)
    throw MakeError(ErrorKind::kLiveSource, "{} is live", PublicName(file.source));
  TrackList list;
  ProgressSink reporter(source->info(), reader.source.span, progress);
  RunPipeline(*source, reader.models, recogniser, reader.pipeline, {&list, &reporter});
  std::ranges::sort(list.tracks, {},
                    [](const TrackSummary& track) { return std::pair(-track.frames, track.id); });
  Identities found{std::nullopt, std::move(list.tracks), WhatWasNotRead(*source)};
  if (list.helpful_rotation != 0)
    found.hint =
        RotationWarning(PublicName(file.source), list.helpful_rotation, reader.source.rotation);
  return found;
}

}  // namespace facetally
