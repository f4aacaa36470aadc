#include "cli/console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <opencv2/core/utils/logger.hpp>
#include <utility>

#include "cli/advice.h"
#include "cli/interrupt.h"
#include "util/line_writer.h"
#include "util/log.h"
#include "util/progress_record.h"
#include "util/text.h"
#include "util/time.h"

namespace facetally::cli {
namespace {

constexpr int kBarWidth = 24;
constexpr double kFirstDrawS = 0.3;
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
  if (const std::optional<double> left_s = SecondsLeft(share, elapsed_s))
    text += fmt::format(", {} left", Duration(*left_s));
  return text;
}

}  // namespace

void Print(const std::string& line) { PrintJson(Printable(line)); }

void PrintJson(const std::string& line) {
  static LineWriter results("-", Stop().get_token());
  static const bool kOnTerminal = isatty(STDOUT_FILENO) != 0;
  if (!kOnTerminal) return results.Write(line);  // A pipe that is not read must not hold the lock.
  const std::scoped_lock lock(console_mutex);
  EraseBar();
  results.Write(line);
}

void Tell(const std::string& line) {
  const std::scoped_lock lock(console_mutex);
  EraseBar();
  std::fputs((Printable(line) + '\n').c_str(), stderr);
}

void Complain(const std::string& line) noexcept { Tell("facetally: " + line); }

void Warn(const Warning& warning) { Complain("warning: " + Explained(warning)); }

void ShowLog(bool verbose) {
  const auto show = [since = Stopwatch()](LogLevel level, std::string_view line) {
    Tell(level == LogLevel::kDebug ? fmt::format("[{:8.3f}] {}", since.seconds(), line)
                                   : std::string(line));
  };
  SetLogHandler(show, verbose ? LogLevel::kDebug : LogLevel::kInfo);
  CaptureFfmpegLog();
  using namespace cv::utils::logging;
  setLogLevel(verbose ? LOG_LEVEL_WARNING : LOG_LEVEL_SILENT);
}

ProgressBar::~ProgressBar() {
  const std::scoped_lock lock(console_mutex);
  EraseBar();
}

void ProgressBar::Update(const std::string& stage, double done, double total) {
  static const bool kOnTerminal = isatty(STDERR_FILENO) != 0;
  if (!kOnTerminal) return;
  const std::scoped_lock lock(console_mutex);
  if (std::exchange(stage_, stage) != stage) {
    watch_ = {};
    next_draw_s_ = kFirstDrawS;
  }
  const double elapsed_s = watch_.seconds();
  if (elapsed_s < next_draw_s_) return;
  next_draw_s_ = elapsed_s + kRedrawS;
  // Wrapping is switched off while drawing, since a wrapped line could not be erased.
  const std::string text = fmt::format("\r\033[K\033[?7l{} {}\033[?7h", Printable(stage),
                                       BarText(done, total, elapsed_s));
  std::fputs(text.c_str(), stderr);
  bar_on_screen = true;
}

Monitor ProgressBar::monitor() {
  return {Stop().get_token(), [this](const std::string& stage, double done, double total) {
            Update(stage, done, total);
          }};
}

}  // namespace facetally::cli
