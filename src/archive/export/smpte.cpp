#include "archive/export/smpte.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace facetally {

Smpte::Smpte(double fps, const std::string& like)
    : fps_(fps),
      whole_(std::max<std::int64_t>(1, std::llround(fps))),
      dropped_(like.find(';') != std::string::npos && whole_ % 30 == 0 ? whole_ / 15 : 0) {}

std::int64_t Smpte::FrameAt(const std::string& label, double label_fps) const {
  std::int64_t hours = 0;
  std::int64_t minutes = 0;
  std::int64_t seconds = 0;
  std::int64_t frames = 0;
  char mark = 0;
  std::istringstream(label) >> hours >> mark >> minutes >> mark >> seconds >> mark >> frames;
  if (label_fps >= 1) frames = frames * whole_ / std::llround(label_fps);
  minutes += 60 * hours;
  return (60 * minutes + seconds) * whole_ + frames - dropped_ * (minutes - minutes / 10);
}

std::string Smpte::LabelOf(std::int64_t frame) const {
  const std::int64_t in_minute = 60 * whole_ - dropped_;
  const std::int64_t in_ten = 10 * in_minute + dropped_;
  frame += dropped_ * (9 * (frame / in_ten) + (frame % in_ten - dropped_) / in_minute);
  const std::int64_t seconds = frame / whole_;
  return fmt::format("{:02}:{:02}:{:02}{}{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60,
                     drops() ? ';' : ':', frame % whole_);
}

}  // namespace facetally
