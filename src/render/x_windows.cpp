#include "render/x_windows.h"

#include <cairo-xcb.h>
#include <xcb/xcb.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <opencv2/imgproc.hpp>

#include "util/error.h"

namespace facetally {
namespace {

constexpr xcb_keysym_t kEscapeKey = 0xFF1B;
constexpr std::uint8_t kEventKind = 0x7F;  // The top bit says that another client sent it.

template <typename Reply>
std::unique_ptr<Reply, decltype(&std::free)> Freed(Reply* reply) {
  return {reply, std::free};
}

xcb_screen_t& ScreenOf(xcb_connection_t* connection, int number) {
  xcb_screen_iterator_t screens = xcb_setup_roots_iterator(xcb_get_setup(connection));
  while (number-- > 0) xcb_screen_next(&screens);
  return *screens.data;
}

xcb_visualtype_t* VisualOf(const xcb_screen_t& screen) {
  for (auto depths = xcb_screen_allowed_depths_iterator(&screen); depths.rem > 0;
       xcb_depth_next(&depths)) {
    for (auto visuals = xcb_depth_visuals_iterator(depths.data); visuals.rem > 0;
         xcb_visualtype_next(&visuals)) {
      if (visuals.data->visual_id == screen.root_visual) return visuals.data;
    }
  }
  return nullptr;
}

// In the middle of a black picture of that size.
cv::Mat Letterboxed(const cv::Mat& bgr, cv::Size size) {
  const double scale = std::min(1.0 * size.width / bgr.cols, 1.0 * size.height / bgr.rows);
  const cv::Size fitted(std::max(1, cvFloor(bgr.cols * scale)),
                        std::max(1, cvFloor(bgr.rows * scale)));
  cv::Mat scaled;
  cv::resize(bgr, scaled, fitted, 0, 0, scale < 0.5 ? cv::INTER_AREA : cv::INTER_LINEAR);
  cv::Mat bgra = cv::Mat::zeros(size, CV_8UC4);
  cv::cvtColor(scaled, bgra({cv::Point(size - fitted) / 2, fitted}), cv::COLOR_BGR2BGRA);
  return bgra;
}

}  // namespace

XWindows::XWindows() : connection_(xcb_connect(nullptr, &screen_), xcb_disconnect) {
  if (xcb_connection_has_error(connection_.get()) != 0)
    throw Error(ErrorKind::kNoDisplay, "there is no display to show a window on");
}

std::uint32_t XWindows::Atom(const std::string& name) {
  xcb_connection_t* x = connection_.get();
  const auto reply =
      Freed(xcb_intern_atom_reply(x, xcb_intern_atom(x, 0, name.size(), name.data()), nullptr));
  return reply ? reply->atom : xcb_atom_t{XCB_ATOM_NONE};
}

std::uint32_t XWindows::SymbolOf(std::uint8_t key) {
  xcb_connection_t* x = connection_.get();
  const auto reply =
      Freed(xcb_get_keyboard_mapping_reply(x, xcb_get_keyboard_mapping(x, key, 1), nullptr));
  return reply && reply->length > 0 ? *xcb_get_keyboard_mapping_keysyms(reply.get()) : 0;
}

XWindows::Pane XWindows::Open(const std::string& title, cv::Size picture) {
  xcb_connection_t* x = connection_.get();
  const double scale = std::min({1280.0 / picture.width, 720.0 / picture.height, 2.0});
  const Pane pane{xcb_generate_id(x),
                  {cvCeil(picture.width * scale), cvCeil(picture.height * scale)},
                  cv::Mat()};
  const std::uint32_t events =
      XCB_EVENT_MASK_KEY_PRESS | XCB_EVENT_MASK_EXPOSURE | XCB_EVENT_MASK_STRUCTURE_NOTIFY;
  xcb_create_window(x, XCB_COPY_FROM_PARENT, pane.window, ScreenOf(x, screen_).root, 0, 0,
                    pane.size.width, pane.size.height, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT,
                    XCB_COPY_FROM_PARENT, XCB_CW_EVENT_MASK, &events);
  const std::string name = title + " - facetally (Space pauses, Q quits)";
  for (const char* property : {"WM_NAME", "_NET_WM_NAME"}) {
    xcb_change_property(x, XCB_PROP_MODE_REPLACE, pane.window, Atom(property), Atom("UTF8_STRING"),
                        8, name.size(), name.data());
  }
  // Otherwise closing the window would cut the connection.
  const xcb_atom_t closing = Atom("WM_DELETE_WINDOW");
  xcb_change_property(x, XCB_PROP_MODE_REPLACE, pane.window, Atom("WM_PROTOCOLS"), XCB_ATOM_ATOM,
                      32, 1, &closing);
  xcb_map_window(x, pane.window);
  return pane;
}

void XWindows::Draw(const Pane& pane) {
  xcb_connection_t* x = connection_.get();
  const cv::Mat bgra = Letterboxed(pane.bgr, pane.size);
  cairo_surface_t* picture = cairo_image_surface_create_for_data(
      bgra.data, CAIRO_FORMAT_RGB24, bgra.cols, bgra.rows, static_cast<int>(bgra.step));
  cairo_surface_t* window = cairo_xcb_surface_create(x, pane.window, VisualOf(ScreenOf(x, screen_)),
                                                     bgra.cols, bgra.rows);
  cairo_t* pen = cairo_create(window);
  cairo_set_source_surface(pen, picture, 0, 0);
  cairo_paint(pen);
  cairo_destroy(pen);
  cairo_surface_destroy(window);
  cairo_surface_destroy(picture);
  xcb_flush(x);
}

void XWindows::Redraw(std::uint32_t window, cv::Size size) {
  for (auto& [title, pane] : panes_) {
    if (pane.window != window) continue;
    if (!size.empty()) pane.size = size;
    Draw(pane);
  }
}

void XWindows::Show(const std::string& title, const cv::Mat& bgr) {
  if (!panes_.contains(title)) panes_[title] = Open(title, bgr.size());
  panes_[title].bgr = bgr;
  Draw(panes_[title]);
}

std::vector<XWindows::Request> XWindows::TakeRequests() {
  std::vector<Request> requests;
  while (const auto event = Freed(xcb_poll_for_event(connection_.get()))) {
    const int kind = event->response_type & kEventKind;
    if (kind == XCB_KEY_PRESS) {
      const xcb_keysym_t key = SymbolOf(reinterpret_cast<xcb_key_press_event_t&>(*event).detail);
      if (key == ' ') requests.push_back(Request::kPause);
      if (key == 'q' || key == kEscapeKey) requests.push_back(Request::kQuit);
    } else if (kind == XCB_CONFIGURE_NOTIFY) {
      const auto& moved = reinterpret_cast<xcb_configure_notify_event_t&>(*event);
      Redraw(moved.window, {moved.width, moved.height});
    } else if (kind == XCB_EXPOSE) {
      const auto& uncovered = reinterpret_cast<xcb_expose_event_t&>(*event);
      if (uncovered.count == 0) Redraw(uncovered.window, {});
    } else if (kind == XCB_CLIENT_MESSAGE || kind == XCB_DESTROY_NOTIFY) {
      requests.push_back(Request::kQuit);
    }
  }
  if (xcb_connection_has_error(connection_.get()) != 0) requests.push_back(Request::kQuit);
  return requests;
}

void XWindows::CloseAll() {
  for (const auto& [title, pane] : panes_) xcb_destroy_window(connection_.get(), pane.window);
  panes_.clear();
  xcb_flush(connection_.get());
}

}  // namespace facetally
