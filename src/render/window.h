#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>

namespace facetally {

// One desktop window for each title. Space pauses; Q, Esc or closing a window quits.
class Window {
 public:
  // Throws if there is no display; the toolkit would abort instead.
  Window();

  // From any thread. With a time, as for a file, it waits until the picture is due, and while
  // paused. Without, it never waits.
  void Show(const std::string& title, const cv::Mat& image, std::optional<double> time_s);

  // On the main thread, as the toolkit demands. Returns true if the user quit, and false once
  // `finished` says so. After that Show does nothing.
  bool Serve(const std::function<bool()>& finished);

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

}  // namespace facetally
