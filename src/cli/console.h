#pragma once

#include <string>

#include "util/monitor.h"
#include "util/stopwatch.h"

// Everything the program prints. Any thread may call these; lines never mix with a progress bar.
namespace facetally::cli {

// A line of results, on standard output. Print makes it safe for a terminal; JSON is so already.
void Print(const std::string& line);
void PrintJson(const std::string& line);

// A line on standard error: a message, and a problem.
void Tell(const std::string& line);
void Complain(const std::string& line) noexcept;

void Warn(const Warning& warning);

template <typename... Args>
requires(sizeof...(Args) > 0) void Print(fmt::format_string<Args...> format, Args&&... args) {
  Print(fmt::format(format, std::forward<Args>(args)...));
}
template <typename... Args>
requires(sizeof...(Args) > 0) void Tell(fmt::format_string<Args...> format, Args&&... args) {
  Tell(fmt::format(format, std::forward<Args>(args)...));
}

// Sends the log to standard error: its news, and with `verbose` all of it, with the time.
void ShowLog(bool verbose);

// Shown on standard error if that is a terminal and a stage of the work takes a while. One at a
// time.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void Update(const std::string& stage, double done, double total);

  // Updates the bar, and stops the work after Ctrl-C.
  Monitor monitor();

 private:
  std::string stage_;
  Stopwatch watch_;
  double next_draw_s_ = 0;
};

}  // namespace facetally::cli
