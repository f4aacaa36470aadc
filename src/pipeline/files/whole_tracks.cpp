#include "pipeline/files/whole_tracks.h"

#include "media/jpeg.h"
#include "pipeline/best_faces.h"
#include "recognition/observation.h"

namespace facetally {
namespace {

constexpr std::size_t kLooksOfTrack = 8;
constexpr std::size_t kCropsOfTrack = 3;
constexpr int kCropQuality = 90;

}  // namespace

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
    KeepBest(living.looks, face, kLooksOfTrack);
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
    track.faces.push_back(AsSightingFace(face.embedding, face.quality));
    track.clear = track.clear || face.quality.fit_to_enroll();
    if (!keep_crops_) continue;
    // Poor faces are kept only for want of others, since these may be enrolled.
    if (track.crops.empty() || (track.crops.size() < kCropsOfTrack && !face.quality.flaw))
      track.crops.push_back({0, face.quality.score, {}, EncodeJpeg(face.crop, kCropQuality)});
  }
}

std::vector<WholeTrack> WholeTracks::Take() {
  std::ranges::sort(ended_, {}, &WholeTrack::id);
  return std::move(ended_);
}

std::vector<WholeTrack> TracksOfPhoto(const FrameResult& photo, bool keep_crops) {
  WholeTracks tracks(keep_crops);
  tracks.OnFrame(photo);
  for (const FaceResult& face : photo.faces)
    tracks.OnEvent({EventKind::kLeft, {}, {}, {.id = face.track}});
  return tracks.Take();
}

void RunWithoutNames(Source& source, const MediaReader& reader, const std::vector<Sink*>& sinks,
                     const PlanCovers& covers) {
  const RecogniserSlot nobody(
      std::make_shared<Recogniser>(Gallery(), Comparison(reader.models.distances())));
  RunPipeline(source, reader.models, nobody, reader.pipeline, sinks, covers);
}

}  // namespace facetally
