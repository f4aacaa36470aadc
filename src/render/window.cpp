#include "render/window.h"

#include <xcb/xcb.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <map>
#include <mutex>
#include <opencv2/highgui.hpp>
#include <utility>
#include <vector>

#include "util/module.h"

namespace facetally {
namespace {

constexpr int kEscape = 27;
constexpr int kPollMs = 4;
constexpr std::chrono::milliseconds kMaxCatchUp(100);  // Any later, and the clock is reset.

constexpr std::chrono::seconds kMaxWait(5);  // Any longer is a jump in the timestamps.

bool HasDisplay() {
  if (const char* wayland = std::getenv("WAYLAND_DISPLAY"); wayland != nullptr && *wayland != 0) {
    return true;
  }
  xcb_connection_t* connection = xcb_connect(nullptr, nullptr);
  const bool connected = xcb_connection_has_error(connection) == 0;
  xcb_disconnect(connection);
  return connected;
}

void Open(const std::string& title, cv::Size picture) {
  cv::namedWindow(title, cv::WINDOW_NORMAL | cv::WINDOW_KEEPRATIO | cv::WINDOW_GUI_NORMAL);
  cv::setWindowTitle(title, title + " - facetally (Space pauses, Q quits)");
  const double scale = std::min({1280.0 / picture.width, 720.0 / picture.height, 2.0});
  cv::resizeWindow(title, cvRound(picture.width * scale), cvRound(picture.height * scale));
}

class Desktop : public Window {
 public:
  void Show(const std::string& title, const cv::Mat& image, std::optional<double> time_s) override;
  bool Serve(const std::function<bool()>& finished) override;

 private:
  using Clock = std::chrono::steady_clock;

  struct Pane {
    cv::Mat waiting;
    Clock::time_point origin;  // When time 0 was, or would have been, shown.
    bool open = false;
  };

  // Returns whether the user quit.
  bool Refresh();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::string, Pane> panes_;
  bool paused_ = false;
  bool closed_ = false;
};

void Desktop::Show(const std::string& title, const cv::Mat& image, std::optional<double> time_s) {
  std::unique_lock lock(mutex_);
  Pane& pane = panes_[title];
  if (time_s) {
    changed_.wait(lock, [&] { return !paused_ || closed_; });
    const auto offset =
        std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(*time_s));
    const Clock::duration wait = pane.origin + offset - Clock::now();
    if (wait < -kMaxCatchUp || wait > kMaxWait) pane.origin = Clock::now() - offset;
    changed_.wait_until(lock, pane.origin + offset, [&] { return closed_; });
  }
  if (!paused_) pane.waiting = image;
}

bool Desktop::Refresh() {
  std::vector<std::pair<std::string, Pane>> panes;
  {
    const std::scoped_lock lock(mutex_);
    for (auto& [title, pane] : panes_) {
      panes.emplace_back(title, pane);
      pane.open = pane.open || !pane.waiting.empty();
      pane.waiting.release();
    }
  }
  for (const auto& [title, pane] : panes) {
    if (pane.open && cv::getWindowProperty(title, cv::WND_PROP_VISIBLE) == 0) return true;
    if (pane.waiting.empty()) continue;
    if (!pane.open) Open(title, pane.waiting.size());
    cv::imshow(title, pane.waiting);
  }

  const int key = cv::waitKey(1);
  std::unique_lock lock(mutex_);
  if (key == ' ') {
    paused_ = !paused_;
    changed_.notify_all();
  }
  changed_.wait_for(lock, std::chrono::milliseconds(kPollMs));
  return key == 'q' || key == 'Q' || key == kEscape;
}

bool Desktop::Serve(const std::function<bool()>& finished) {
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
  cv::destroyAllWindows();
  return quit;
}

std::unique_ptr<Window> OpenDesktop() {
  if (!HasDisplay()) throw Error(ErrorKind::kNoDisplay, "there is no display to show a window on");
  return std::make_unique<Desktop>();
}

}  // namespace

FACETALLY_MODULE WindowModule kModule{OpenDesktop};

}  // namespace facetally
