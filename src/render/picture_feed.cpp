#include "render/picture_feed.h"

#include "media/jpeg.h"

namespace facetally {
namespace {

constexpr int kQuality = 80;

}  // namespace

void PictureFeed::Publish(FrameResult result) {
  const std::scoped_lock lock(mutex_);
  latest_ = std::move(result);
  ++number_;
  changed_.notify_all();
}

std::shared_ptr<const std::string> PictureFeed::Watch(std::int64_t& seen) {
  std::unique_lock lock(mutex_);
  if (!changed_.wait_for(lock, std::chrono::milliseconds(500), [&] { return number_ != seen; }))
    return nullptr;
  const FrameResult result = latest_;
  const std::int64_t number = number_;
  lock.unlock();

  const std::scoped_lock encoding(encoding_);
  if (jpeg_number_ < number) {
    const cv::Mat image = result.frame.is_gap() ? overlay_.DrawGap() : overlay_.Draw(result);
    jpeg_ = std::make_shared<std::string>(EncodeJpeg(image, kQuality));
    jpeg_number_ = number;
    ++encoded_;
  }
  seen = jpeg_number_;
  return jpeg_;
}

}  // namespace facetally
