#include "gallery/enroll/face_tracks.h"

#include <algorithm>
#include <cmath>

#include "media/jpeg.h"
#include "pipeline/best_faces.h"
#include "pipeline/files/photo_faces.h"
#include "pipeline/files/progress_sink.h"
#include "pipeline/pipeline.h"
#include "recognition/gallery_pack.h"

namespace facetally {
namespace {

// A long clip is sampled more thinly, so that a track offers about this many faces.
constexpr std::size_t kFacesPerTrack = 150;

cv::Point2f PlaceOf(const cv::Rect2f& box, const cv::Size2f& picture) {
  return {Centre(box).x / picture.width, Centre(box).y / picture.height};
}

// The size in view, counting for less towards the edges, where bystanders are.
double Weight(const cv::Rect2f& box, const Picture& picture) {
  const cv::Point2f offset = (PlaceOf(box, picture.size()) - cv::Point2f(0.5F, 0.5F)) * 2;
  return std::sqrt((box & cv::Rect2f(picture.bounds())).area()) / (1 + offset.dot(offset));
}

// One at most.
std::vector<FaceResult> FaceInRegion(const std::vector<FaceResult>& faces, const cv::Rect2f& region,
                                     const cv::Size2f& picture) {
  const cv::Rect2f area(region.x * picture.width, region.y * picture.height,
                        region.width * picture.width, region.height * picture.height);
  const auto best = std::ranges::max_element(
      faces, {}, [&](const FaceResult& face) { return Overlap(face.box, area); });
  if (best == faces.end() || !SameFace(best->box, area)) return {};
  return {*best};
}

class FaceTrackCollector : public Sink {
 public:
  explicit FaceTrackCollector(Kept kept) : kept_(kept) {}

  void OnFrame(const FrameResult& result) override {
    const Picture& picture = result.frame.picture;
    const double time_s = result.frame.moment.time_s;
    ++frames_;
    helpful_rotation_ = std::max(helpful_rotation_, result.helpful_rotation);
    if (!result.faces.empty()) ++frames_with_faces_;
    double heaviest = 1;
    for (const FaceResult& face : result.faces) {
      heaviest = std::max(heaviest, Weight(face.box, picture));
    }
    for (const FaceResult& face : result.faces) {
      const auto [entry, is_new] = tracks_.try_emplace(face.track);
      FaceTrack& track = entry->second;
      if (is_new) {
        track.first_s = time_s;
        track.place = PlaceOf(face.box, picture.size());
      }
      track.last_s = time_s;
      track.prominence += Weight(face.box, picture) / heaviest;
      Keep(track, face, time_s);
    }
  }

  SourceFaces Collected() {
    SourceFaces found;
    found.frames = frames_;
    found.helpful_rotation = helpful_rotation_;
    for (auto& [id, track] : tracks_) {
      track.prominence /= static_cast<double>(frames_with_faces_);
      std::ranges::stable_sort(track.samples, {}, &Sample::time_s);
      if (!track.samples.empty()) track.centre = TemplateOf(track.samples);
      found.tracks.push_back(std::move(track));
    }
    return found;
  }

 private:
  void Keep(FaceTrack& track, const FaceResult& face, double time_s) const {
    const bool will_do =
        kept_ == Kept::kProbes || (kept_ == Kept::kFitToEnroll && face.quality.fit_to_enroll());
    if (face.quality.flaw && (!will_do || face.embedding.empty())) {
      ++track.flawed[*face.quality.flaw];
      if (track.centre.embedding.empty()) track.centre = {face.embedding, face.quality.score};
    } else if (!face.embedding.empty()) {
      KeepBest(track.samples, {time_s, face.quality.score, face.embedding, EncodeJpeg(face.crop)},
               2 * kFacesPerTrack);
    }
  }

  Kept kept_;
  std::map<TrackId, FaceTrack> tracks_;
  std::int64_t frames_ = 0;
  int helpful_rotation_ = 0;
  std::int64_t frames_with_faces_ = 0;
};

}  // namespace

SourceFaces GatherFaces(const Media& media, const MediaReader& reader, const Progress& progress,
                        Kept kept) {
  const bool poor_too =
      kept == Kept::kProbes ? media.is_photo() : reader.pipeline.quality.use_poor_faces;
  FaceTrackCollector collector(poor_too ? kept : Kept::kGood);
  if (media.is_photo()) {
    const Photo photo = media.ReadAsPhoto();
    const Picture picture = photo.picture.Rotated(reader.source.rotation);
    const auto find = kept == Kept::kProbes ? FindProbeFaces : FindPhotoFaces;
    std::vector<FaceResult> faces = find(picture, reader.models, reader.pipeline);
    if (media.region) faces = FaceInRegion(faces, *media.region, picture.size());
    collector.OnFrame({{{}, picture}, std::move(faces)});
    SourceFaces found = collector.Collected();
    found.photo = true;
    found.damage = photo.left_out;
    return found;
  }

  const std::unique_ptr<Source> frames = OpenSource(media.source, reader.source, reader.stop);
  PipelineOptions evenly = reader.pipeline;
  const double interval_s = std::max(evenly.sampling.eager_s,
                                     LengthOf(frames->info(), reader.source.span) / kFacesPerTrack);
  evenly.sampling = {interval_s, interval_s, interval_s, interval_s, 0};
  const RecogniserSlot nobody(LoadRecogniser(Gallery(), reader.models, std::nullopt));
  ProgressSink reporter(frames->info(), reader.source.span, progress);
  RunPipeline(*frames, reader.models, nobody, evenly, {&collector, &reporter});
  SourceFaces found = collector.Collected();
  found.damage = WhatWasNotRead(*frames);
  return found;
}

}  // namespace facetally
