#include "pipeline/footage.h"

#include <algorithm>
#include <cmath>

#include "media/photo.h"
#include "pipeline/gallery_pack.h"
#include "pipeline/photo_faces.h"
#include "pipeline/pipeline.h"
#include "pipeline/progress_sink.h"

namespace facetally {
namespace {

// A long clip is sampled more thinly, so that a track offers about this many faces.
constexpr std::size_t kFacesPerTake = 150;

cv::Point2f PlaceOf(const cv::Rect2f& box, const cv::Size2f& picture) {
  return {Centre(box).x / picture.width, Centre(box).y / picture.height};
}

// The size in view, counting for less towards the edges, where bystanders are.
double Weight(const cv::Rect2f& box, const Picture& picture) {
  const cv::Point2f offset = (PlaceOf(box, picture.size()) - cv::Point2f(0.5F, 0.5F)) * 2;
  return std::sqrt((box & cv::Rect2f(picture.bounds())).area()) / (1 + offset.dot(offset));
}

class TakeCollector : public Sink {
 public:
  void OnFrame(const FrameResult& result) override {
    const Picture& picture = result.frame.picture;
    const double time_s = result.frame.moment.time_s;
    ++frames_;
    if (!result.faces.empty()) ++frames_with_faces_;
    double heaviest = 1;
    for (const FaceResult& face : result.faces) {
      heaviest = std::max(heaviest, Weight(face.box, picture));
    }
    for (const FaceResult& face : result.faces) {
      const auto [entry, is_new] = takes_.try_emplace(face.track);
      Take& take = entry->second;
      if (is_new) {
        take.first_s = time_s;
        take.place = PlaceOf(face.box, picture.size());
      }
      take.last_s = time_s;
      take.prominence += Weight(face.box, picture) / heaviest;
      Keep(take, face, time_s);
    }
  }

  Footage TakeFootage() {
    Footage footage;
    footage.frames = frames_;
    for (auto& [track, take] : takes_) {
      take.prominence /= static_cast<double>(frames_with_faces_);
      if (!take.samples.empty()) take.centre = CentreOf(take.samples);
      footage.takes.push_back(std::move(take));
    }
    return footage;
  }

 private:
  static void Keep(Take& take, const FaceResult& face, double time_s) {
    if (face.quality.flaw) {
      ++take.flawed[*face.quality.flaw];
      if (take.centre.empty()) take.centre = face.feature;
    } else if (!face.feature.empty()) {
      take.samples.push_back({time_s, face.quality.score, face.feature, EncodeJpeg(face.crop)});
      if (take.samples.size() > 2 * kFacesPerTake) {
        take.samples.erase(std::ranges::min_element(take.samples, {}, &Sample::quality));
      }
    }
  }

  std::map<TrackId, Take> takes_;
  std::int64_t frames_ = 0;
  std::int64_t frames_with_faces_ = 0;
};

}  // namespace

Footage GatherFootage(const std::string& source, const FaceModels& models,
                      const SourceOptions& source_options, const PipelineOptions& options,
                      const std::stop_token& stop, const Progress& progress) {
  TakeCollector collector;
  if (IsPhoto(source)) {
    const Picture picture = ReadPhoto(source);
    collector.OnFrame({{{}, picture}, FindPhotoFaces(picture, models, options)});
    Footage footage = collector.TakeFootage();
    footage.photo = true;
    return footage;
  }

  const std::unique_ptr<Source> frames = OpenSource(source, source_options, stop);
  PipelineOptions evenly = options;
  const double interval_s = std::max(options.sampling.eager_s,
                                     LengthOf(frames->info(), source_options.span) / kFacesPerTake);
  evenly.sampling = {interval_s, interval_s, interval_s, interval_s, 0};
  const RecogniserSlot nobody(LoadRecogniser(Gallery(), models, std::nullopt));
  ProgressSink reporter(frames->info(), source_options.span, progress);
  RunPipeline(*frames, models, nobody, evenly, {&collector, &reporter});
  Footage footage = collector.TakeFootage();
  footage.damage = frames->damage();
  return footage;
}

}  // namespace facetally
