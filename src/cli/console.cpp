#include "cli/console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <utility>

#include "cli/interrupt.h"
#include "core/text.h"
#include "sinks/line_writer.h"

namespace facetally::cli {
namespace {

constexpr int kBarWidth = 24;
constexpr double kRedrawS = 0.1;

std::mutex console_mutex;
bool bar_on_screen = false;

void EraseBar() {
  if (std::exchange(bar_on_screen, false)) std::fputs("\r\033[K", stderr);
}

std::string BarText(double done, double total, double elapsed_s) {
  if (total <= 0) return Timecode(elapsed_s);
  const double share = std::clamp(done / total, 0.0, 1.0);
  const std::string filled(static_cast<std::size_t>(share * kBarWidth), '#');
  std::string text = fmt::format("[{:.<{}}] {:3.0f}%", filled, kBarWidth, 100 * share);
  if (share > 0.02) text += fmt::format(", {:.0f} s left", elapsed_s * (1 - share) / share);
  return text;
}

}  // namespace

void Print(const std::string& line) { PrintJson(Printable(line)); }

void PrintJson(const std::string& line) {
  const std::scoped_lock lock(console_mutex);
  EraseBar();
  LineWriter("-").Write(line);
}

void Tell(const std::string& line) {
  const std::scoped_lock lock(console_mutex);
  EraseBar();
  std::fputs((Printable(line) + '\n').c_str(), stderr);
}

void Complain(const std::string& line) noexcept { Tell("facetally: " + line); }

ProgressBar::ProgressBar(const std::string& label) : label_(Printable(label)) {}

ProgressBar::~ProgressBar() {
  const std::scoped_lock lock(console_mutex);
  EraseBar();
}

void ProgressBar::Update(double done, double total) {
  static const bool kOnTerminal = isatty(STDERR_FILENO) != 0;
  if (!kOnTerminal) return;
  const std::scoped_lock lock(console_mutex);
  const double elapsed_s = watch_.seconds();
  if (elapsed_s < next_draw_s_) return;
  next_draw_s_ = elapsed_s + kRedrawS;
  // Wrapping is switched off while drawing, since a wrapped line could not be erased.
  const std::string text =
      fmt::format("\r\033[K\033[?7l{} {}\033[?7h", label_, BarText(done, total, elapsed_s));
  std::fputs(text.c_str(), stderr);
  bar_on_screen = true;
}

Progress ProgressBar::Interruptible() {
  return [this](double done, double total) {
    ThrowIfStopped();
    Update(done, total);
  };
}

}  // namespace facetally::cli
