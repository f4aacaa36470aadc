#include "pipeline/files/whole_tracks.h"

#include "media/input/photo_metadata.h"
#include "media/jpeg.h"
#include "pipeline/files/photo_faces.h"
#include "pipeline/files/progress_sink.h"
#include "pipeline/pipeline.h"

namespace facetally {
namespace {

constexpr std::size_t kLooksOfTrack = 8;
constexpr std::size_t kCropsOfTrack = 3;
constexpr int kCropQuality = 90;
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
                           FindPhotoFaces(photo.picture, reader.models, reader.pipeline)};
  WholeTracks tracks;
  tracks.OnFrame(result);
  for (const FaceResult& face : result.faces)
    tracks.OnEvent({EventKind::kLeft, {}, {}, {.id = face.track}});
  return {{.at_s = file.picture ? 0 : TakenAt(file.source), .size = photo.picture.size()},
          tracks.Take(),
          photo.left_out};
}

}  // namespace

SightingFace AsSightingFace(const FaceResult& face) {
  return {face.embedding, face.quality.score, face.quality.readability, face.quality.good_look()};
}

void WholeTracks::OnFrame(const FrameResult& result) {
  const double time_s = result.frame.moment.time_s;
  for (const FaceResult& face : result.faces) {
    Living& living =
        living_.try_emplace(face.track, Living{{face.track, time_s, time_s}, time_s, {}})
            .first->second;
    WholeTrack& track = living.track;
    for (const FaceResult& other : result.faces) {
      if (other.track != face.track) track.beside.insert(other.track);
    }
    if (face.identity == IdentityState::kSuspect) {
      track.end_s = living.confirmed_s;  // It may have changed hands at any time since.
    } else if (face.identity != IdentityState::kUnverified) {
      track.end_s = time_s;
    }
    living.boxes[time_s] = cv::Rect(face.box) & result.frame.picture.bounds();
    if (face.embedding.empty()) continue;
    living.confirmed_s = time_s;
    const auto worse = [&](const FaceResult& look) {
      return look.quality.score < face.quality.score;
    };
    living.looks.insert(std::ranges::find_if(living.looks, worse), face);
    if (living.looks.size() > kLooksOfTrack) living.looks.pop_back();
  }
}

void WholeTracks::OnEvent(const Event& event) {
  if (event.kind != EventKind::kLeft) return;
  auto entry = living_.extract(event.track.id);
  if (!entry || entry.mapped().looks.empty()) return;
  WholeTrack& track = ended_.emplace_back(std::move(entry.mapped().track));
  std::tie(track.middle_s, track.box) = *std::ranges::min_element(
      entry.mapped().boxes, {},
      [&](const auto& seen) { return std::abs(seen.first - (track.start_s + track.end_s) / 2); });
  for (const FaceResult& face : entry.mapped().looks) {
    track.faces.push_back(AsSightingFace(face));
    track.clear = track.clear || face.quality.fit_to_enroll();
    // Poor faces are kept only for want of others, since these may be enrolled.
    if (track.crops.empty() || (track.crops.size() < kCropsOfTrack && !face.quality.flaw))
      track.crops.push_back({0, face.quality.score, {}, EncodeJpeg(face.crop, kCropQuality)});
  }
}

std::vector<WholeTrack> WholeTracks::Take() {
  std::ranges::sort(ended_, {}, &WholeTrack::id);
  return std::move(ended_);
}

void RunWithoutNames(Source& source, const MediaReader& reader, const std::vector<Sink*>& sinks) {
  const RecogniserSlot nobody(
      std::make_shared<Recogniser>(Gallery(), ThresholdRule{reader.models.distances().threshold}));
  PipelineOptions options = reader.pipeline;
  options.naming_later = true;
  RunPipeline(source, reader.models, nobody, options, sinks);
}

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
