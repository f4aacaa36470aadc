#pragma once

#include <string>

#include "core/progress.h"
#include "core/stopwatch.h"

// Everything the program prints. Any thread may call these; lines never mix with a progress bar.
namespace facetally::cli {

// A line of results, on standard output. Print makes it safe for a terminal; JSON is so already.
void Print(const std::string& line);
void PrintJson(const std::string& line);

// A line on standard error: a message, and a problem.
void Tell(const std::string& line);
void Complain(const std::string& line) noexcept;

// Shown on standard error if that is a terminal and the work takes a while. One at a time.
class ProgressBar {
 public:
  explicit ProgressBar(const std::string& label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void Update(double done, double total);

  // Updates the bar, and throws Interrupted after Ctrl-C.
  Progress Interruptible();

 private:
  std::string label_;
  Stopwatch watch_;
  double next_draw_s_ = 0.3;
};

}  // namespace facetally::cli
