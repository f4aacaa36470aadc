#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>

#include "render/x_windows.h"

namespace facetally {

// One desktop window for each title. Space pauses; Q, Esc or closing a window quits. Making it
// throws if there is no display.
class Window {
 public:
  // From any thread. With a time, as for a file, it waits until the picture is due, and while
  // paused. Without, it never waits.
  void Show(const std::string& title, const cv::Mat& image, std::optional<double> time_s);

  // Draws, on the calling thread. Returns true if the user quit, and false once `finished` says so.
  // After that Show does nothing.
  bool Serve(const std::function<bool()>& finished);

 private:
  using Clock = std::chrono::steady_clock;

  // Returns whether the user quit.
  bool Refresh();

  XWindows windows_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::string, cv::Mat> waiting_;
  std::map<std::string, Clock::time_point> origins_;  // When time 0 was, or would have been, shown.
  bool paused_ = false;
  bool closed_ = false;
};

}  // namespace facetally
