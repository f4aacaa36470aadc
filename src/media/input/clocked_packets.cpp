#include "media/input/clocked_packets.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <string_view>
#include <utility>

namespace facetally {
namespace {

constexpr double kResetLeapS = 10;  // As ffmpeg and ffplay have it.
constexpr double kInLineS = 0.5;
constexpr double kEarlySteps = 3;  // A stamp that is only a little early must not shift the rest.
// Packets come in the order of decoding. A frame can be sent ahead of this many that are shown
// before it, and a few frames can be so ahead at once.
constexpr int kMostOvertaken = 16;
constexpr int kUsuallyOvertaken = 3;
constexpr int kMostAhead = 5;
constexpr std::size_t kLookAhead = std::size_t{2} * kMostOvertaken;

// The stamp at which the file starts. Sound that primes its decoder before 0 is not played.
double OriginOf(const AVFormatContext& input, const AVStream& video, bool may_reset) {
  if (input.start_time == AV_NOPTS_VALUE) return 0;
  const double start_s = static_cast<double>(input.start_time) / AV_TIME_BASE;
  if (video.start_time == AV_NOPTS_VALUE) return start_s;
  const double picture_s = static_cast<double>(video.start_time) * av_q2d(video.time_base);
  if (std::abs(picture_s - start_s) < 1.0 / AV_TIME_BASE) return picture_s;
  return start_s < 0 && !may_reset ? std::min(0.0, picture_s) : start_s;
}

bool MostAre(std::span<const double> stamps, const auto& so) {
  return 2 * std::ranges::count_if(stamps, so) > std::ssize(stamps);
}

}  // namespace

ClockedPackets::ClockedPackets(Demuxer& demuxer, const AVStream& video, double step_s, bool live)
    : demuxer_(demuxer),
      video_(video),
      step_s_(step_s),
      live_(live),
      may_reset_((demuxer.input().iformat->flags & AVFMT_TS_DISCONT) != 0) {
  AVFormatContext& input = demuxer.input();
  const AVCodec* decodable = nullptr;
  const int sound = av_find_best_stream(&input, AVMEDIA_TYPE_AUDIO, -1, video.index, &decodable, 0);
  if (sound >= 0) sound_ = input.streams[sound];
  // To look ahead in a pipe is to wait.
  doubted_leap_s_ = input.pb != nullptr && input.pb->seekable != 0 ? kInLineS : kResetLeapS;
  offset_s_ = former_offset_s_ = -OriginOf(input, video, may_reset_);
}

double ClockedPackets::TickOf(const AVPacket& packet) const {
  return av_q2d(demuxer_.input().streams[packet.stream_index]->time_base);
}

std::optional<double> ClockedPackets::TimeOf(const AVPacket& packet) const {
  const std::int64_t stamp = has_pts_ || !IsVideo(packet) ? packet.pts : packet.dts;
  if (stamp == AV_NOPTS_VALUE) return std::nullopt;
  return static_cast<double>(stamp) * TickOf(packet);
}

void ClockedPackets::Shift(AVPacket& packet, double offset_s) const {
  const std::int64_t ticks = std::llround(offset_s / TickOf(packet));
  for (std::int64_t* stamp : {&packet.pts, &packet.dts}) {
    if (*stamp != AV_NOPTS_VALUE) *stamp = av_sat_add64(*stamp, ticks);
  }
}

bool ClockedPackets::Fetch() {
  demuxer_.RestartTimeout();
  while (!ended_) {
    ffmpeg::Packet packet = demuxer_.Read();
    ended_ = !packet;
    if (ended_) break;
    if (IsVideo(*packet)) {
      ++video_packets_;
      has_pts_ = has_pts_ || packet->pts != AV_NOPTS_VALUE;
    } else {
      const std::optional<double> stamp_s = TimeOf(*packet);
      if (!stamp_s) continue;
      if (sound_ != nullptr && packet->stream_index == sound_->index) {
        const bool goes_on = sound_run_ && std::abs(*stamp_s - sound_run_->to_s) < 2 * kInLineS;
        sound_run_ = {goes_on ? sound_run_->from_s : *stamp_s, *stamp_s};
      }
      if (!kept_.contains(packet->stream_index)) continue;
    }
    queue_.push_back({std::move(packet)});
    return true;
  }
  return false;
}

const AVPacket* ClockedPackets::PeekVideo() {
  for (std::size_t i = 0; i < queue_.size() || Fetch(); ++i) {
    if (IsVideo(*queue_[i].packet)) return queue_[i].packet.get();
  }
  return nullptr;
}

std::vector<double> ClockedPackets::StampsAfter(std::size_t place) {
  std::vector<double> stamps;
  for (std::size_t i = place + 1, seen = 0;
       !live_ && seen < kLookAhead && (i < queue_.size() || Fetch()); ++i) {
    if (!IsVideo(*queue_[i].packet)) continue;
    ++seen;
    if (const std::optional<double> stamp_s = TimeOf(*queue_[i].packet)) stamps.push_back(*stamp_s);
  }
  return stamps;
}

void ClockedPackets::Rebase(double offset_s, double time_s) {
  if (offset_s != offset_s_) former_offset_s_ = std::exchange(offset_s_, offset_s);
  // The frames that follow the first may be shown before it.
  latest_ = {time_s - kMostOvertaken * step_s_};
}

std::optional<double> ClockedPackets::AfterStepBack(std::size_t place, double stamp_s,
                                                    double limit_s) {
  std::vector<double> next = StampsAfter(place);
  next.resize(std::min<std::size_t>(next.size(), kMostAhead));
  if (MostAre(next, [&](double other_s) { return other_s + offset_s_ >= limit_s; }))
    return std::nullopt;
  const double time_s = *latest_.rbegin() + step_s_;
  Rebase(time_s - stamp_s, time_s);
  return offset_s_;
}

std::optional<double> ClockedPackets::AfterLeap(std::size_t place, double stamp_s) {
  const double last_s = latest_.empty() ? -step_s_ : *latest_.rbegin();
  const std::vector<double> next = StampsAfter(place);
  double before_s = last_s - offset_s_;  // The stamps on the two sides of the leap.
  double after_s = stamp_s;
  const auto left_behind = [&](double other_s) {
    return other_s < stamp_s - kInLineS / 2 && other_s > before_s - kResetLeapS;
  };
  const bool reordered = video_.codecpar->video_delay > 0;
  if (std::ranges::count_if(next, left_behind) > (reordered ? kMostOvertaken : kUsuallyOvertaken) ||
      (std::ssize(next) > (reordered ? kUsuallyOvertaken : 0) &&
       MostAre(std::span(next).subspan(next.size() / 2), left_behind)))
    return std::nullopt;

  const double middle_s = (before_s + after_s) / 2;
  for (const double other_s : next) {
    if (other_s < middle_s) before_s = std::max(before_s, other_s);
    if (other_s >= middle_s) after_s = std::min(after_s, other_s);
  }
  const bool returns =
      former_offset_s_ != offset_s_ && std::abs(after_s + former_offset_s_ - last_s) < kInLineS;
  const bool heard = sound_run_ && sound_run_->from_s < before_s + kResetLeapS / 2 &&
                     sound_run_->to_s > after_s - kResetLeapS / 2;
  const bool reset =
      may_reset_ && !heard && after_s - before_s > std::max(kResetLeapS, kEarlySteps * step_s_);
  if (!returns && !reset) return offset_s_;
  const double offset_s = returns ? former_offset_s_ : before_s + offset_s_ + step_s_ - after_s;
  Rebase(offset_s, after_s + offset_s);
  stragglers_ = kMostOvertaken;
  return offset_s_;
}

void ClockedPackets::ClockVideo(std::size_t place) {
  if (std::exchange(queue_[place].clocked, true)) return;
  AVPacket& packet = *queue_[place].packet;
  const std::optional<double> stamp_s = TimeOf(packet);
  if (!stamp_s) return Shift(packet, offset_s_);
  const double time_s = *stamp_s + offset_s_;
  std::optional<double> offset_s = offset_s_;
  if (latest_.empty()) {
    if (!sought_ && time_s > doubted_leap_s_) offset_s = AfterLeap(place, *stamp_s);
    if (offset_s) Rebase(*offset_s, *stamp_s + *offset_s);
  } else {
    const double last_s = *latest_.rbegin();
    const bool key = (packet.flags & AV_PKT_FLAG_KEY) != 0;
    const double limit_s = (key ? last_s : *latest_.begin()) - kEarlySteps * step_s_;
    const bool straggles =
        std::exchange(stragglers_, std::max(0, stragglers_ - 1)) > 0 && !key &&
        std::abs(*stamp_s + former_offset_s_ - last_s) < std::abs(time_s - last_s);
    if (straggles) {
      offset_s = former_offset_s_;
    } else if (time_s < limit_s) {
      offset_s = AfterStepBack(place, *stamp_s, limit_s);
    } else if (time_s > last_s + doubted_leap_s_) {
      offset_s = AfterLeap(place, *stamp_s);
    }
  }
  if (!offset_s || (has_pts_ && packet.dts > packet.pts)) packet.dts = AV_NOPTS_VALUE;
  if (!offset_s) {
    packet.pts = AV_NOPTS_VALUE;
    return;
  }
  Shift(packet, *offset_s);
  latest_.insert(*stamp_s + *offset_s);
  if (std::ssize(latest_) > 1 + std::max(kMostAhead, video_.codecpar->video_delay))
    latest_.erase(latest_.begin());
}

// The sound takes the video's offsets, so that the two stay in step. It may cross a join a little
// before the video does, or after.
void ClockedPackets::ClockKept(AVPacket& packet) {
  if (demuxer_.input().streams[packet.stream_index]->codecpar->codec_type != AVMEDIA_TYPE_AUDIO)
    return Shift(packet, offset_s_);
  Kept& sound = kept_.at(packet.stream_index);
  const double stamp_s = TimeOf(packet).value_or(0);
  const double expected_s = sound.end_s.value_or(stamp_s + sound.offset_s);
  const auto miss = [&](double offset_s) { return std::abs(stamp_s + offset_s - expected_s); };
  double offset_s = sound.offset_s;
  if (miss(offset_s) > kInLineS / 2) {
    for (std::size_t i = 0, seen = 0; !live_ && seen < kLookAhead && (i < queue_.size() || Fetch());
         ++i) {
      if (!IsVideo(*queue_[i].packet)) continue;
      ClockVideo(i);
      ++seen;
    }
  }
  const double picture_s = latest_.empty() ? expected_s : *latest_.rbegin();
  const auto astray = [&](double other_s) {
    return std::abs(stamp_s + other_s - picture_s) > kResetLeapS;
  };
  if (miss(offset_s) > kInLineS / 2 || live_) {
    offset_s = sound.offset_s =
        astray(former_offset_s_) || miss(offset_s_) <= miss(former_offset_s_) ? offset_s_
                                                                              : former_offset_s_;
    if (miss(offset_s) > kResetLeapS && astray(offset_s)) offset_s = expected_s - stamp_s;
  }
  sound.end_s = stamp_s + offset_s + static_cast<double>(packet.duration) * TickOf(packet);
  Shift(packet, offset_s);
}

ffmpeg::Packet ClockedPackets::Read() {
  if (queue_.empty() && !Fetch()) return nullptr;
  if (IsVideo(*queue_.front().packet)) ClockVideo(0);
  Entry entry = std::move(queue_.front());
  queue_.pop_front();
  if (!entry.clocked) ClockKept(*entry.packet);
  return std::move(entry.packet);
}

bool ClockedPackets::has_index() const {
  const std::string_view format = demuxer_.input().iformat->name;
  return video_.start_time != AV_NOPTS_VALUE &&
         (format.starts_with("mov") || format.starts_with("matroska") || format == "avi" ||
          format == "mxf" || format == "asf");
}

bool ClockedPackets::SkipTo(double time_s) {
  constexpr std::int64_t kMostHeldBytes = 64 << 20;
  if (has_index() && offset_s_ == former_offset_s_) {
    const auto stamp =
        static_cast<std::int64_t>(std::min((time_s - offset_s_) / av_q2d(video_.time_base), 1e18));
    av_seek_frame(&demuxer_.input(), video_.index, stamp, AVSEEK_FLAG_BACKWARD);
    queue_.clear();
    latest_.clear();
    for (auto& [index, kept] : kept_) kept.end_s.reset();
    ended_ = false;
    sought_ = true;
    return true;
  }
  // Stamps do not say what time it is, so the way there is read, but not decoded.
  std::deque<Entry> held;
  std::int64_t held_bytes = 0;
  bool skipped = false;
  while (held_bytes < kMostHeldBytes) {
    ffmpeg::Packet packet = Read();
    if (!packet) break;
    const std::optional<double> shown_s = IsVideo(*packet) ? TimeOf(*packet) : std::nullopt;
    if (shown_s && *shown_s <= time_s && (packet->flags & AV_PKT_FLAG_KEY) != 0) {
      skipped = true;
      held.clear();
      held_bytes = 0;
    }
    held_bytes += packet->size;
    held.push_back({std::move(packet), true});
    if (shown_s > time_s) break;
  }
  queue_.insert(queue_.begin(), std::move_iterator(held.begin()), std::move_iterator(held.end()));
  return skipped;
}

// AVI passes over broken frames in silence, but its index knows of them.
bool ClockedPackets::lacks_packets() const {
  return ended_ && !sought_ && video_packets_ < avformat_index_get_entries_count(&video_);
}

}  // namespace facetally
