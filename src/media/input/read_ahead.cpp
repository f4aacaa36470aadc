#include "media/input/read_ahead.h"

#include <utility>

namespace facetally {
namespace {

// It waits at whichever limit comes first: at 720p, after 9 frames.
constexpr std::int64_t kAheadPixels = 8'000'000;
constexpr std::size_t kAheadFrames = 32;

}  // namespace

std::optional<Frame> ReadAhead::Read() {
  Start();
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop_, [&] { return !frames_.empty() || ended_ || closed_; });
  if (closed_ || stop_.stop_requested()) return std::nullopt;
  if (frames_.empty() && failure_) std::rethrow_exception(failure_);
  if (frames_.empty()) return std::nullopt;
  Frame frame = std::move(frames_.front());
  frames_.pop_front();
  pixels_ -= frame.picture.size().area();
  changed_.notify_all();
  return frame;
}

std::optional<std::string> ReadAhead::damage() const {
  return ReadToTheEnd() ? inner_->damage() : std::nullopt;
}

std::vector<Sound> ReadAhead::last_sound() const {
  return ReadToTheEnd() ? inner_->last_sound() : std::vector<Sound>();
}

bool ReadAhead::ReadToTheEnd() const {
  const std::scoped_lock lock(mutex_);
  return ended_ && frames_.empty();
}

bool ReadAhead::Post(Frame frame) {
  std::unique_lock lock(mutex_);
  pixels_ += frame.picture.size().area();
  frames_.push_back(std::move(frame));
  changed_.notify_all();
  changed_.wait(
      lock, [&] { return closed_ || (pixels_ < kAheadPixels && frames_.size() < kAheadFrames); });
  return !closed_;
}

}  // namespace facetally
