#pragma once

#include <sys/types.h>

#include <deque>
#include <stop_token>
#include <string>
#include <vector>

#include "util/stopwatch.h"
#include "util/temp_folder.h"

namespace facetally {

// Two made-up cameras on loopback, served by mediamtx and ffmpeg, which must be installed. Each has
// a large stream of 1080p H.264 at 15 fps and 2 Mbit/s, and a small one of 360p at 256 kbit/s, with
// a key frame every two seconds. "quiet" shows an empty room with a sensor's noise. At "door", a
// video passes through that room once in every period.
class RtspCameras {
 public:
  static constexpr double kPeriodS = 20;

  RtspCameras(const std::string& video, const std::stop_token& stop);
  ~RtspCameras();

  std::string large(const std::string& camera) const { return server_ + camera; }
  std::string small(const std::string& camera) const { return server_ + camera + "-small"; }
  // Since the door's first period began.
  double seconds() const { return clock_.seconds(); }

 private:
  // A program that is killed when this goes, or when this process does.
  class Program {
   public:
    Program(const std::vector<std::string>& command, const std::filesystem::path& folder);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program();

    // Returns whether it has ended, and throws if it failed.
    bool Ended();

   private:
    std::string name_;
    pid_t id_ = 0;
  };

  void Film(const std::string& video, const std::stop_token& stop) const;

  TempFolder folder_;
  std::string server_;
  std::deque<Program> programs_;
  Stopwatch clock_;
};

}  // namespace facetally
