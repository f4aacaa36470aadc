#include "pipeline/identify_file.h"

#include <algorithm>
#include <map>

#include "media/photo.h"
#include "media/source_name.h"
#include "pipeline/photo_faces.h"
#include "pipeline/progress_sink.h"

namespace facetally {
namespace {

struct TrackList : Sink {
  void OnEvent(const Event& event) override {
    if (event.kind != EventKind::kLeft) return;
    TrackSummary& track = tracks.emplace_back(event.track);
    track.best_box =
        cv::Rect(track.best_box) & std::prev(bounds_since.upper_bound(track.best_s))->second;
  }

  void OnFrame(const FrameResult& result) override {
    const cv::Rect bounds = result.frame.picture.bounds();
    if (bounds_since.empty() || bounds_since.rbegin()->second != bounds) {
      bounds_since[result.frame.moment.time_s] = bounds;
    }
  }

  std::vector<TrackSummary> tracks;
  std::map<double, cv::Rect> bounds_since;  // The size can change midway.
};

}  // namespace

Identities IdentifyFile(const std::string& file, const FaceModels& models,
                        const RecogniserSlot& recogniser, const SourceOptions& source_options,
                        const PipelineOptions& options, const std::stop_token& stop,
                        const Progress& progress) {
  if (IsPhoto(file)) {
    const Picture picture = ReadPhoto(file);
    FrameResult result{{{}, picture}, FindPhotoFaces(picture, models, options)};
    for (FaceResult& face : result.faces) face.verdict = JudgePhotoFace(face, *recogniser.Get());
    return {std::move(result), {}, std::nullopt};
  }
  const std::unique_ptr<Source> source = OpenSource(file, source_options, stop);
  if (source->info().live) throw Error("{} is live; use `facetally run`", PublicName(file));
  TrackList list;
  ProgressSink reporter(source->info(), source_options.span, progress);
  RunPipeline(*source, models, recogniser, options, {&list, &reporter});
  std::ranges::sort(list.tracks, {},
                    [](const TrackSummary& track) { return std::pair(-track.frames, track.id); });
  return {std::nullopt, std::move(list.tracks), source->damage()};
}

}  // namespace facetally
