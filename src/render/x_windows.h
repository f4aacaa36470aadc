#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

struct xcb_connection_t;

namespace facetally {

// Windows on an X server, each of which shows a picture as large as fits. For one thread.
class XWindows {
 public:
  enum class Request : std::uint8_t { kPause, kQuit };

  // Throws if there is no display.
  XWindows();

  // Opens the window of that title, if it is not open.
  void Show(const std::string& title, const cv::Mat& bgr);

  // What the user has asked for since the last call. It also redraws what was uncovered.
  std::vector<Request> TakeRequests();

  void CloseAll();

 private:
  struct Pane {
    std::uint32_t window = 0;
    cv::Size size;
    cv::Mat bgr;
  };

  Pane Open(const std::string& title, cv::Size picture);
  void Draw(const Pane& pane);
  void Redraw(std::uint32_t window, cv::Size size);
  std::uint32_t Atom(const std::string& name);
  std::uint32_t SymbolOf(std::uint8_t key);

  int screen_ = 0;
  std::shared_ptr<xcb_connection_t> connection_;
  std::map<std::string, Pane> panes_;
};

}  // namespace facetally
