#include "bench/stock_loop.h"

#include <opencv2/objdetect/face.hpp>
#include <opencv2/videoio.hpp>

#include "util/module.h"
#include "util/stopwatch.h"

namespace facetally {
namespace {

constexpr int kStockRuns = 20;

double Fps(const std::string& video, const std::string& yunet, const std::string& sface,
           int threads, int max_frames) {
  cv::VideoCapture capture(video);
  cv::Mat frame;
  if (!capture.read(frame)) throw BadInput("the stock loop cannot read {}; try an MP4 file", video);
  const int threads_before = cv::getNumThreads();
  cv::setNumThreads(threads);
  const auto detector = cv::FaceDetectorYN::create(yunet, "", frame.size());
  const auto recogniser = cv::FaceRecognizerSF::create(sface, "");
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

}  // namespace

FACETALLY_MODULE StockLoopModule kModule{Fps};

}  // namespace facetally
