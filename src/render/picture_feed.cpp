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

std::shared_ptr<const std::string> PictureFeed::Watch(std::int64_t& seen, PictureSize size) {
  std::unique_lock lock(mutex_);
  if (!changed_.wait_for(lock, std::chrono::milliseconds(500), [&] { return number_ != seen; }))
    return nullptr;
  const FrameResult result = latest_;
  const std::int64_t number = number_;
  lock.unlock();

  Encoding& last = size == PictureSize::kSmall ? small_ : full_;
  const std::scoped_lock encoding(last.mutex);
  if (last.number < number) {
    const cv::Mat image =
        result.frame.is_gap() ? last.overlay.DrawGap() : last.overlay.Draw(result);
    last.jpeg = std::make_shared<std::string>(EncodeJpeg(image, kQuality));
    last.number = number;
    ++encoded_;
  }
  seen = last.number;
  return last.jpeg;
}

}  // namespace facetally
