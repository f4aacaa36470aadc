#include "media/photo.h"

#include <filesystem>
#include <opencv2/imgcodecs.hpp>
#include <vector>

#include "core/error.h"
#include "media/source_name.h"

namespace facetally {

bool IsPhoto(const std::string& source) {
  std::error_code ignored;
  return KindOf(source) == SourceKind::kFile && std::filesystem::is_regular_file(source, ignored) &&
         cv::haveImageReader(source);
}

Picture ReadPhoto(const std::string& file) {
  cv::Mat bgr;
  try {
    bgr = cv::imread(file, cv::IMREAD_COLOR);
  } catch (const cv::Exception&) {
    throw Error("the photo {} is too large or damaged; save a smaller copy", file);
  }
  if (bgr.empty()) throw Error("the photo {} is damaged; save it again as JPEG or PNG", file);
  return Picture(bgr);
}

std::string EncodeJpeg(const cv::Mat& bgr) {
  std::vector<uchar> bytes;
  cv::imencode(".jpg", bgr, bytes, {cv::IMWRITE_JPEG_QUALITY, 95});
  return {bytes.begin(), bytes.end()};
}

cv::Mat DecodeJpeg(const std::string& bytes) {
  if (bytes.empty()) return {};
  return cv::imdecode(std::vector<uchar>(bytes.begin(), bytes.end()), cv::IMREAD_COLOR);
}

}  // namespace facetally
