#pragma once

#include <functional>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>

namespace facetally {

// One desktop window for each title. Space pauses; Q, Esc or closing a window quits.
class Window {
 public:
  virtual ~Window() = default;

  // From any thread. With a time, as for a file, it waits until the picture is due, and while
  // paused. Without, it never waits.
  virtual void Show(const std::string& title, const cv::Mat& image,
                    std::optional<double> time_s) = 0;

  // On the main thread, as the toolkit demands. Returns true if the user quit, and false once
  // `finished` says so. After that Show does nothing.
  virtual bool Serve(const std::function<bool()>& finished) = 0;
};

struct WindowModule {
  static constexpr const char* kName = "window";

  // Throws if there is no display; the toolkit would abort instead.
  std::unique_ptr<Window> (*open)();
};

}  // namespace facetally
