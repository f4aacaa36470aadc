#include "face/face_models.h"

#include <opencv2/imgproc.hpp>

#include "face/align.h"
#include "face/image_features.h"
#include "util/error.h"

namespace facetally {
namespace {

// Stored crops have this geometry, so it is part of the gallery format.
constexpr int kCropPx = 192;
constexpr float kCropScale = 1.7F;

}  // namespace

cv::Mat CropFace(const Picture& picture, const Detection& face) {
  return picture.Crop(SquareAround(face.box, kCropScale), {kCropPx, kCropPx},
                      Interpolation::kSmooth, face.tilt);
}

cv::Rect2f FaceInCrop(cv::Size crop) {
  return SquareAround(cv::Rect2f({}, cv::Size2f(crop)), 1 / kCropScale);
}

FaceModels::FaceModels(const Pack& pack, const RuntimeOptions& runtime)
    : pack_(pack), embedders_(std::max(runtime.embedders, 1)), identity_(pack.Identity()) {
  const Manifest& manifest = pack.manifest();
  const std::filesystem::path detector_file = pack.FileOf(manifest.detector);
  detector_ = manifest.detector.type == "yunet"
                  ? MakeYuNet(detector_file, identity_ + " detector", runtime)
                  : MakeViolaJones(detector_file, runtime);
  held_ = HoldSharedSizes(*detector_);
  held_.push_back(detector_->Hold({kCropPx, kCropPx}));
  if (manifest.features.type == "onnx") {
    const ExtractorInput& input = manifest.input;
    embedder_ = std::make_unique<Network>(NetworkSpec{pack.FileOf(manifest.features),
                                                      {},
                                                      identity_ + " features",
                                                      input.mean,
                                                      input.std,
                                                      input.channels == "rgb"},
                                          runtime.device, runtime.embedders);
  }
}

void FaceModels::Prepare() const {
  detector_->Prepare({kCropPx, kCropPx});
  const int side = pack_.manifest().input.size;
  if (embedder_) embedder_->Prepare({side, side});
}

std::future<void> FaceModels::PrepareAside() const {
  if (!embedder_) return {};
  const int side = pack_.manifest().input.size;
  return std::async(std::launch::async, [this, side] {
    embedder_->PrepareOne({side, side});
    detector_->PrepareOne({kCropPx, kCropPx});
  });
}

std::optional<EmbeddedFace> FaceModels::Embed(const cv::Mat& crop, double least_score) const {
  const std::optional<cv::Mat> aligned = AlignCrop(crop, pack_.manifest().input.size, least_score);
  return aligned ? std::optional(Extract(*aligned)) : std::nullopt;
}

std::optional<cv::Mat> FaceModels::AlignCrop(const cv::Mat& crop, int size_px,
                                             double least_score) const {
  if (crop.size() != cv::Size(kCropPx, kCropPx)) return std::nullopt;

  const std::optional<Detection> face =
      FaceAt(detector_->Detect(crop, kCropPx / 3), FaceInCrop(crop.size()));
  if (!face || face->score < least_score) return std::nullopt;
  return Align(crop, *face, size_px);
}

EmbeddedFace FaceModels::Extract(const cv::Mat& aligned_bgr) const {
  EmbeddedFace embedded = Describe(aligned_bgr);
  const std::size_t expected = distances().mean_face.size();
  if (expected != 0 && expected != embedded.embedding.size()) {
    throw BadInput("the pack's distances.mean_face has {} numbers, and its features have {}",
                   expected, embedded.embedding.size());
  }
  return embedded;
}

EmbeddedFace FaceModels::Describe(const cv::Mat& aligned_bgr) const {
  const ExtractorInput& input = pack_.manifest().input;
  if (embedder_) {
    cv::Mat sized;
    cv::resize(aligned_bgr, sized, {input.size, input.size});
    const cv::Mat output = embedder_->Run(sized).front();
    EmbeddedFace embedded{Normalised({output.ptr<float>(), output.ptr<float>() + output.total()}),
                          {},
                          cv::norm(output)};
    if (tells_readability()) {
      const auto [unreadable, clear] = pack_.manifest().lengths;
      embedded.readability =
          std::clamp((embedded.length - unreadable) / (clear - unreadable), 0.0, 1.0);
    }
    return embedded;
  }
  cv::Mat grey;
  cv::cvtColor(aligned_bgr, grey, cv::COLOR_BGR2GRAY);
  return {pack_.manifest().features.type == "lbp" ? LbpFeature(grey) : EqualisedPixelFeature(grey),
          {}};
}

std::string FaceModels::BackEnd() const {
  const cv::Mat blank = cv::Mat::zeros(kCropPx, kCropPx, CV_8UC3);
  detector_->Detect(blank, kCropPx);
  std::string detects = detector_->back_end();
  if (!embedder_) return detects;
  Extract(blank);
  const std::string embeds = embedder_->back_end();
  return detects.empty() || detects == embeds ? embeds : detects + " and " + embeds;
}

}  // namespace facetally
