#include "media/input/standby_reader.h"

#include <malloc.h>

#include <algorithm>
#include <random>

namespace facetally {
namespace {

// Decoding as much as this takes a second or two.
constexpr std::size_t kMostKeptPackets = 200;
constexpr std::int64_t kMostKeptBytes = 16 << 20;
constexpr double kNoWaitS = 0.005;  // A packet that is read in less was there already.
constexpr double kRepeatEveryS = 0.5;
// Each stream has its own interval, or cameras that started together would all renew at once.
constexpr double kLeastRenewalS = 20;
constexpr double kMostRenewalS = 40;

}  // namespace

StandbyReader::StandbyReader(std::unique_ptr<VideoReader> stream,
                             std::function<bool()> needs_decoding)
    : stream_(std::move(stream)), needs_decoding_(std::move(needs_decoding)) {
  std::random_device random;
  renew_after_s_ = std::uniform_real_distribution<double>(kLeastRenewalS, kMostRenewalS)(random);
}

std::optional<Picture> StandbyReader::Decoding::Feed(const AVPacket* packet) const {
  avcodec_send_packet(decoder.get(), packet);
  for (ffmpeg::FramePtr frame(av_frame_alloc());
       avcodec_receive_frame(decoder.get(), frame.get()) >= 0;)
    filter->Push(std::exchange(frame, ffmpeg::FramePtr(av_frame_alloc())));
  if (packet == nullptr) filter->Push(nullptr);
  std::optional<Picture> newest;
  while (ffmpeg::FramePtr upright = filter->Pop()) newest = PictureOf(std::move(upright));
  return newest;
}

bool StandbyReader::too_much_is_kept() const {
  return kept_.size() > kMostKeptPackets || kept_bytes_ > kMostKeptBytes;
}

void StandbyReader::Forget(std::size_t packets) {
  if (decoding_) decoding_->fed -= packets;
  for (; packets > 0; --packets) {
    kept_bytes_ -= kept_.front().packet->size;
    kept_.pop_front();
  }
}

// Every packet before this one has been decoded, if any has.
void StandbyReader::Keep(ffmpeg::Packet packet, double arrival_s) {
  if (too_much_is_kept()) Forget(kept_.size());
  kept_bytes_ += packet->size;
  kept_.push_back({std::move(packet), arrival_s});

  std::optional<std::size_t> start;
  for (std::size_t i = 0; i < kept_.size(); ++i) {
    if (kept_[i].is_key() && (!start || kept_[i].arrival_s <= arrival_s - kStandbyLeadS)) start = i;
  }
  Forget(start.value_or(0));
  if (kept_.back().is_key()) must_decode_ = std::exchange(overflowed_, false);
  if (too_much_is_kept()) must_decode_ = overflowed_ = true;
}

std::optional<Frame> StandbyReader::DecodeNextKept(Decoding& decoding) {
  const Kept& next = kept_[decoding.fed++];
  const std::optional<Picture> picture = decoding.Feed(next.packet.get());
  if (!picture || next.arrival_s < shown_s_) return std::nullopt;
  picture_ = picture;
  shown_s_ = taken_s_ = next.arrival_s;
  return Frame{
      .moment = {}, .picture = *picture, .late_s = catching_up_ ? clock_.seconds() - shown_s_ : 0};
}

void StandbyReader::StopDecoding() {
  decoding_.reset();
  malloc_trim(0);  // Or each thread's heap would stay as large as a decoder.
}

// It runs late by the lead, so that the frames which a waking brings still come after it.
std::optional<Frame> StandbyReader::StandBy() {
  if (decoding_) StopDecoding();
  const double time_s = clock_.seconds() - kStandbyLeadS;
  const Kept& first = kept_.front();
  if (!first.is_key() || (picture_ && time_s < shown_s_ + kRepeatEveryS)) return std::nullopt;
  const bool repeated = picture_ && first.arrival_s < taken_s_ + renew_after_s_;
  if (!repeated) {
    decoding_ = {stream_->NewDecoder(), stream_->NewFilter()};
    picture_ = decoding_->Feed(first.packet.get());
    if (!picture_) picture_ = decoding_->Feed(nullptr);
    StopDecoding();
    taken_s_ = first.arrival_s;
  }
  must_decode_ = !picture_;
  if (!picture_) return std::nullopt;
  shown_s_ = time_s;
  return Frame{.moment = {}, .picture = *picture_, .repeated = repeated, .late_s = kStandbyLeadS};
}

std::optional<Frame> StandbyReader::Read() {
  while (true) {
    if (decoding_ && decoding_->fed < kept_.size()) {
      if (std::optional<Frame> frame = DecodeNextKept(*decoding_)) return frame;
      continue;
    }
    const double asked_s = clock_.seconds();
    ffmpeg::Packet packet = stream_->ReadPacket();
    if (!packet) return std::nullopt;
    const double now_s = clock_.seconds();
    // Those that came while the kept ones were decoded have waited, and are spaced out again.
    const double due_s = kept_.empty() ? now_s : kept_.back().arrival_s + 1 / info().fps;
    catching_up_ = catching_up_ && now_s - asked_s < kNoWaitS && due_s < now_s;
    const double arrival_s = catching_up_ ? due_s : now_s;
    Keep(std::move(packet), arrival_s);
    if (must_decode_ || needs_decoding_()) needed_s_ = now_s;
    if (arrival_s <= needed_s_) {
      if (decoding_) continue;
      decoding_ = {stream_->NewDecoder(), stream_->NewFilter()};
      catching_up_ = true;
    } else if (std::optional<Frame> frame = StandBy()) {
      return frame;
    }
  }
}

}  // namespace facetally
