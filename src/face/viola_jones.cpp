#include <opencv2/imgproc.hpp>
#if CV_VERSION_MAJOR >= 5
#include <opencv2/xobjdetect.hpp>
#else
#include <opencv2/objdetect.hpp>
#endif

#include "face/detector.h"
#include "util/error.h"
#include "util/pool.h"

namespace facetally {
namespace {

constexpr double kScaleStep = 1.1;

cv::CascadeClassifier LoadCascade(const std::filesystem::path& file) {
  cv::CascadeClassifier cascade;
  if (!cascade.load(file.string())) {
    throw BadInput("cannot load the cascade {}; install OpenCV's data files (Debian: opencv-data)",
                   file.string());
  }
  return cascade;
}

class ViolaJones : public Detector {
 public:
  ViolaJones(const std::filesystem::path& file, int instances)
      : cascades_([file] { return LoadCascade(file); }, instances) {}

  void Prepare(cv::Size /*size*/) const override { cascades_.Fill(); }

  std::vector<Detection> Detect(const cv::Mat& bgr, int min_side_px) const override {
    cv::Mat grey;
    cv::cvtColor(bgr, grey, cv::COLOR_BGR2GRAY);
    std::vector<cv::Rect> boxes;
    std::vector<int> hits;
    cascades_.Borrow()->detectMultiScale(grey, boxes, hits, kScaleStep, 1, 0,
                                         {min_side_px, min_side_px});
    std::vector<Detection> faces;
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      // The cascade has no score, but a real face is hit by many windows: 2 give 0.5, 8 give 0.8.
      const auto count = static_cast<float>(hits[i]);
      faces.push_back({boxes[i], std::nullopt, count / (count + 2)});
    }
    return SuppressOverlaps(std::move(faces));
  }

 private:
  mutable Pool<cv::CascadeClassifier> cascades_;
};

}  // namespace

std::unique_ptr<Detector> MakeViolaJones(const std::filesystem::path& cascade_file,
                                         const RuntimeOptions& runtime) {
  return std::make_unique<ViolaJones>(cascade_file, runtime.detectors);
}

}  // namespace facetally
