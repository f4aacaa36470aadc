#include "redact/covers.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "face/face_models.h"

namespace facetally {
namespace {

// Four colours are all that is left. A face can be recovered from an ordinary blur or a mosaic.
void Hide(cv::Mat area) {
  cv::Mat colours;
  cv::resize(area, colours, {2, 2}, 0, 0, cv::INTER_AREA);
  cv::resize(colours, area, area.size(), 0, 0, cv::INTER_LINEAR);
}

}  // namespace

cv::Mat Covered(const Picture& picture, std::span<const cv::Rect> areas) {
  cv::Mat image = picture.Bgr();
  for (const cv::Rect& area : areas) Hide(image(area));
  return image;
}

bool IsHidden(const FrameResult& result, const FaceResult& face) {
  const cv::Point2f middle = Centre(face.box & cv::Rect2f(result.frame.picture.bounds()));
  return std::ranges::any_of(result.hidden,
                             [&](const cv::Rect& area) { return area.contains(middle); });
}

cv::Mat ShownCrop(const FrameResult& result, const FaceResult& face) {
  const Picture& picture = result.frame.picture;
  if (!result.hidden.empty())
    return CropFace(Picture(Covered(picture, result.hidden)), {face.box, std::nullopt});
  return face.crop.empty() ? CropFace(picture, {face.box, std::nullopt}) : face.crop;
}

}  // namespace facetally
