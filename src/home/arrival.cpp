#include "home/arrival.h"

#include <mutex>
#include <opencv2/imgproc.hpp>

#include "core/limits.h"
#include "media/jpeg.h"
#include "redact/paint.h"

namespace facetally {
namespace {

constexpr double kScenePx = 800;
constexpr int kSceneQuality = 75;
constexpr float kMarkOverBox = 1.4F;

// The time in microseconds, so that a restart does not give it again. In a shared gallery, its last
// three digits are the process's number.
VisitId NewVisitId(std::optional<int> process) {
  static std::mutex mutex;
  static VisitId last = 0;
  const VisitId now = std::chrono::floor<std::chrono::microseconds>(
                          std::chrono::system_clock::now().time_since_epoch())
                          .count();
  const std::scoped_lock lock(mutex);
  last = std::max(last + 1, now);
  if (process) last += (*process - last % kProcessNumbers + kProcessNumbers) % kProcessNumbers;
  return last;
}

std::string SceneOf(const FrameResult& result, const cv::Rect2f& face) {
  const Picture picture = result.covers.hidden.empty()
                              ? result.frame.picture
                              : Picture(Covered(result.frame.picture, result.covers));
  const cv::Size2d size = picture.size();
  const auto scale =
      static_cast<float>(std::min(1.0, kScenePx / std::max(size.width, size.height)));
  cv::Mat scene =
      picture.Crop(picture.bounds(), {cvCeil(size.width * scale), cvCeil(size.height * scale)},
                   Interpolation::kSmooth);
  const cv::Rect mark = SquareAround({face.tl() * scale, face.br() * scale}, kMarkOverBox) &
                        cv::Rect(2, 2, scene.cols - 4, scene.rows - 4);
  cv::rectangle(scene, mark, cv::Scalar::all(0), 5);  // So that it shows on any ground.
  cv::rectangle(scene, mark, {0, 220, 255}, 2);
  return EncodeJpeg(scene, kSceneQuality);
}

}  // namespace

Visit NewVisit(const std::string& source, std::optional<int> process, ClockTime now) {
  return {.id = NewVisitId(process), .source = source, .arrived = now, .last_seen = now};
}

void NoteDecision(Visit& visit, const Decision& decision) {
  visit.person = decision.shown ? decision.shown->person : decision.person();
  visit.name = decision.shows().value_or(decision.name().value_or(""));
  visit.liveness = decision.liveness;
  visit.distance =
      decision.nearest ? std::optional<double>(decision.nearest->distance) : std::nullopt;
  visit.threshold = decision.threshold;
}

void TakePictures(Visit& visit, const cv::Mat& crop, const FaceResult& face,
                  const FrameResult& result) {
  visit.face =
      std::make_shared<std::string>(EncodeJpeg(crop.empty() ? ShownCrop(result, face) : crop));
  visit.scene = std::make_shared<std::string>(SceneOf(result, face.box));
}

}  // namespace facetally
