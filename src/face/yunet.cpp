// YuNet's outputs are decoded here, because OpenCV 4.6's FaceDetectorYN is for an older model.

#include <cmath>

#include "face/detector.h"
#include "inference/network.h"
#include "util/error.h"

namespace facetally {
namespace {

constexpr std::array kStrides{8, 16, 32};
constexpr float kMinScore = 0.5F;
constexpr int kSharedFromPixels = 300 * 300;

std::vector<std::string> OutputNames() {
  std::vector<std::string> names;
  for (const int stride : kStrides) {
    for (const char* head : {"cls", "obj", "bbox", "kps"}) {
      names.push_back(fmt::format("{}_{}", head, stride));
    }
  }
  return names;
}

// `heads` are one stride's four outputs. Each has a row for every cell of a grid over the image,
// with positions in cells from that cell's corner, and sizes as logarithms.
void DecodeLevel(const cv::Mat* heads, int stride, cv::Size image, std::vector<Detection>& faces) {
  const int columns = image.width / stride;
  const auto cell_px = static_cast<float>(stride);
  for (int cell = 0; cell < columns * (image.height / stride); ++cell) {
    const float product = heads[0].ptr<float>()[cell] * heads[1].ptr<float>()[cell];
    if (!(product >= kMinScore * kMinScore)) continue;
    const cv::Point2f corner = cv::Point(cell % columns, cell / columns);
    const cv::Vec4f& box = heads[2].ptr<cv::Vec4f>()[cell];
    const cv::Point2f centre = (corner + cv::Point2f(box[0], box[1])) * cell_px;
    const cv::Point2f size = cv::Point2f(std::exp(box[2]), std::exp(box[3])) * cell_px;
    Landmarks landmarks = heads[3].ptr<Landmarks>()[cell];
    for (cv::Point2f& point : landmarks) point = (corner + point) * cell_px;
    faces.push_back({{centre - size / 2, centre + size / 2}, landmarks, std::sqrt(product)});
  }
}

class YuNet : public Detector {
 public:
  YuNet(const std::filesystem::path& file, const std::string& identity,
        const RuntimeOptions& runtime)
      : network_({.file = file,
                  .outputs = OutputNames(),
                  .identity = identity,
                  .shared_from_pixels = kSharedFromPixels},
                 runtime.device, runtime.detectors) {}

  std::shared_ptr<void> Hold(cv::Size size) const override { return network_.Hold(size); }
  bool tells_tilt() const override { return true; }
  std::string back_end() const override { return network_.back_end(); }
  void Prepare(cv::Size size) const override { network_.Prepare(size); }
  void PrepareOne(cv::Size size) const override { network_.PrepareOne(size); }

  std::vector<Detection> Detect(const cv::Mat& bgr, int /*min_side_px*/) const override {
    const std::vector<cv::Mat> outputs = network_.Run(bgr);
    std::vector<Detection> faces;
    for (std::size_t level = 0; level < kStrides.size(); ++level) {
      DecodeLevel(&outputs[4 * level], kStrides[level], bgr.size(), faces);
    }
    return SuppressOverlaps(std::move(faces));
  }

 private:
  Network network_;
};

}  // namespace

std::unique_ptr<Detector> MakeYuNet(const std::filesystem::path& onnx_file,
                                    const std::string& identity, const RuntimeOptions& runtime) {
  return std::make_unique<YuNet>(onnx_file, identity, runtime);
}

}  // namespace facetally
