#pragma once

#include <cstdint>
#include <string>

namespace facetally {

// A way to label frames with SMPTE timecode.
class Smpte {
 public:
  // Frame numbers are dropped if `like` has a semicolon, and the rate is one at which that is done.
  Smpte(double fps, const std::string& like);

  double fps() const { return fps_; }
  bool drops() const { return dropped_ > 0; }
  std::int64_t frames_in_day() const { return FrameAt("24:00:00:00"); }

  // The frames since midnight; 0 for an empty label. The last field is scaled from `label_fps`.
  std::int64_t FrameAt(const std::string& label, double label_fps = 0) const;
  std::string LabelOf(std::int64_t frame) const;

 private:
  double fps_;
  std::int64_t whole_;    // Labels in a second.
  std::int64_t dropped_;  // Labels that are left out in nine minutes of ten.
};

}  // namespace facetally
