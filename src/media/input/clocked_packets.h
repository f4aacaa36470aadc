#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>

#include "media/input/demuxer.h"

namespace facetally {

// The one clock of a file: its packets, with their stamps rewritten to the time that a player
// shows. Whatever reads, seeks or measures a file takes its times from here.
//
// - Time 0 is the start of the file, which may be earlier than its first picture.
// - Where stamps go back, as between joined recordings, time carries on.
// - Where they leap ahead, that is a pause in the recording. But in a format whose clock may be
//   reset, such as MPEG-TS, a leap of over ten seconds is closed, unless the sound plays through
//   it.
// - A stamp that those after it contradict is removed.
class ClockedPackets {
 public:
  // `step_s` is the usual time between frames. Of a `live` source, nothing is read ahead.
  ClockedPackets(Demuxer& demuxer, const AVStream& video, double step_s, bool live);

  // The main sound track, or null.
  const AVStream* sound() const { return sound_; }
  // Passes on the packets of that sound or subtitle track too.
  void Keep(const AVStream& stream) { kept_[stream.index] = {offset_s_}; }

  // The next packet of the video or a kept track; null at the end.
  ffmpeg::Packet Read();
  // The next packet of the video, still with its own stamps; null at the end.
  const AVPacket* PeekVideo();
  // When a packet that was read is shown, if it has a stamp.
  std::optional<double> TimeOf(const AVPacket& packet) const;

  // Whether the file has an index that goes by this clock.
  bool has_index() const;
  // Passes over packets, up to the last key frame that is not after `time_s`. False if it has
  // passed over none. With an index, that may be an earlier place than the present one.
  bool SkipTo(double time_s);

  // Whether every packet of the video has come by, and the file's index lists more.
  bool lacks_packets() const;

 private:
  struct Entry {
    ffmpeg::Packet packet;
    bool clocked = false;
  };
  struct Kept {
    double offset_s = 0;
    std::optional<double> end_s{};  // Of its last packet.
  };
  struct Run {
    double from_s = 0;
    double to_s = 0;
  };

  bool IsVideo(const AVPacket& packet) const { return packet.stream_index == video_.index; }
  bool Fetch();
  // The stamps of the video's packets that follow the one at that place in the queue.
  std::vector<double> StampsAfter(std::size_t place);
  void ClockVideo(std::size_t place);
  // The offset for a stamp that is out of line, or nothing if the stamp is wrong.
  std::optional<double> AfterStepBack(std::size_t place, double stamp_s, double limit_s);
  std::optional<double> AfterLeap(std::size_t place, double stamp_s);
  void Rebase(double offset_s, double time_s);
  void ClockKept(AVPacket& packet);
  void Shift(AVPacket& packet, double offset_s) const;
  double TickOf(const AVPacket& packet) const;

  Demuxer& demuxer_;
  const AVStream& video_;
  const AVStream* sound_ = nullptr;
  const double step_s_;
  const bool live_;
  const bool may_reset_;
  double doubted_leap_s_ = 0;

  std::deque<Entry> queue_;
  bool ended_ = false;
  bool sought_ = false;
  bool has_pts_ = false;
  std::int64_t video_packets_ = 0;

  double offset_s_ = 0;  // A stamp and this make a time.
  double former_offset_s_ = 0;
  int stragglers_ = 0;            // How many more packets may be from before a leap.
  std::multiset<double> latest_;  // The few latest times of the video; empty before its first.

  std::optional<Run> sound_run_;  // The stamps of the last sound that had no break.
  std::map<int, Kept> kept_;      // By stream.
};

}  // namespace facetally
