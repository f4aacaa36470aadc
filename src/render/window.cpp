#include "render/window.h"

#include <utility>

namespace facetally {
namespace {

constexpr std::chrono::milliseconds kPoll(4);
constexpr std::chrono::milliseconds kMaxCatchUp(100);  // Any later, and the clock is reset.
constexpr std::chrono::seconds kMaxWait(5);            // Any longer is a jump in the timestamps.

}  // namespace

void Window::Show(const std::string& title, const cv::Mat& image, std::optional<double> time_s) {
  std::unique_lock lock(mutex_);
  if (time_s) {
    changed_.wait(lock, [&] { return !paused_ || closed_; });
    Clock::time_point& origin = origins_[title];
    const auto offset =
        std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(*time_s));
    const Clock::duration wait = origin + offset - Clock::now();
    if (wait < -kMaxCatchUp || wait > kMaxWait) origin = Clock::now() - offset;
    changed_.wait_until(lock, origin + offset, [&] { return closed_; });
  }
  if (!paused_) waiting_[title] = image;
}

bool Window::Refresh() {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, kPoll);
  const std::map<std::string, cv::Mat> pictures = std::exchange(waiting_, {});
  lock.unlock();
  for (const auto& [title, picture] : pictures) windows_.Show(title, picture);
  for (const XWindows::Request request : windows_.TakeRequests()) {
    if (request == XWindows::Request::kQuit) return true;
    const std::scoped_lock pausing(mutex_);
    paused_ = !paused_;
    changed_.notify_all();
  }
  return false;
}

bool Window::Serve(const std::function<bool()>& finished) {
  const auto release = [&] {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  };
  bool quit = false;
  try {
    while (!quit && !finished()) quit = Refresh();
  } catch (...) {
    release();
    throw;
  }
  release();
  windows_.CloseAll();
  return quit;
}

}  // namespace facetally
