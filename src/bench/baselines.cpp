#include "bench/baselines.h"

#include <opencv2/objdetect/face.hpp>
#include <opencv2/videoio.hpp>

#include "media/input/video_reader.h"
#include "util/error.h"
#include "util/stopwatch.h"

namespace facetally {

constexpr int kStockRuns = 20;

double DecodingFps(const std::string& video, const SourceOptions& options) {
  VideoReader reader(video, options, {});
  const Stopwatch watch;
  int frames = 0;
  while (reader.Decode()) ++frames;
  return frames / watch.seconds();
}

std::optional<std::string> StockLoopObstacle(const Pack& pack) {
  if (cv::getVersionMajor() * 100 + cv::getVersionMinor() < 408) {
    return "OpenCV " CV_VERSION "'s FaceDetectorYN is for an older model";
  }
  if (pack.manifest().name != kDefaultPack) return "it needs the yunet-sface networks";
  return std::nullopt;
}

double StockLoopFps(const std::string& video, const Pack& pack, int threads, int max_frames) {
  cv::VideoCapture capture(video);
  cv::Mat frame;
  if (!capture.read(frame)) throw BadInput("the stock loop cannot read {}; try an MP4 file", video);
  const int threads_before = cv::getNumThreads();
  cv::setNumThreads(threads);
  const auto detector =
      cv::FaceDetectorYN::create(pack.FileOf(pack.manifest().detector).string(), "", frame.size());
  const auto recogniser =
      cv::FaceRecognizerSF::create(pack.FileOf(pack.manifest().features).string(), "");
  const auto process = [&] {
    cv::Mat faces;
    cv::Mat aligned;
    cv::Mat embedding;
    detector->detect(frame, faces);
    for (int i = 0; i < faces.rows; ++i) {
      recogniser->alignCrop(frame, faces.row(i), aligned);
      recogniser->feature(aligned, embedding);
    }
  };
  process();
  // Short runs from all over the file, since its cost goes by the number of faces.
  const double length = capture.get(cv::CAP_PROP_FRAME_COUNT);
  const int runs = length > 2 * max_frames ? kStockRuns : 1;
  int frames = 0;
  double seconds = 0;
  for (int run = 0; run < runs; ++run) {
    if (runs > 1) capture.set(cv::CAP_PROP_POS_FRAMES, std::floor(length * (run + 0.5) / runs));
    const Stopwatch watch;
    for (int i = 0; i < max_frames / runs && capture.read(frame); ++i, ++frames) process();
    seconds += watch.seconds();
  }
  const double fps = frames / seconds;
  cv::setNumThreads(threads_before);
  return fps;
}

}  // namespace facetally
