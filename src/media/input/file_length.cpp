#include "media/input/file_length.h"

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

#include "media/input/clocked_packets.h"
#include "media/input/main_stream.h"

namespace facetally {
namespace {

constexpr std::int64_t kQuicklyReadBytes = 32 << 20;
constexpr double kFewBytesForFrame = 200;

// Whether stamps from all over the file bear out its stated length.
bool RunsEvenly(const std::string& file, const std::stop_token& stop) {
  constexpr int kPlaces = 32;
  constexpr double kMostUneven = 4;
  Demuxer demuxer(file, {}, stop);
  AVFormatContext& input = demuxer.input();
  const AVStream& video = *ChooseMainStream(input, file).stream;
  const double length_s = static_cast<double>(input.duration) / AV_TIME_BASE;
  std::vector<double> times{0};
  for (int i = 1; i < kPlaces; ++i) {
    if (av_seek_frame(&input, -1, avio_size(input.pb) / kPlaces * i, AVSEEK_FLAG_BYTE) < 0)
      return false;
    ffmpeg::Packet packet = demuxer.Read();
    while (packet && (packet->stream_index != video.index || packet->pts == AV_NOPTS_VALUE))
      packet = demuxer.Read();
    if (!packet) return false;
    times.push_back(static_cast<double>(packet->pts) * av_q2d(video.time_base) -
                    static_cast<double>(input.start_time) / AV_TIME_BASE);
  }
  times.push_back(length_s);
  return std::ranges::adjacent_find(times, [&](double earlier_s, double later_s) {
           return later_s <= earlier_s || later_s - earlier_s > kMostUneven * length_s / kPlaces;
         }) == times.end();
}

struct EbmlNumber {
  std::uint64_t value = 0;
  bool unknown = false;
};

// Nothing if the bytes are not one.
std::optional<EbmlNumber> ReadEbmlNumber(AVIOContext& bytes) {
  const auto first = static_cast<std::uint8_t>(avio_r8(&bytes));
  const int more = std::countl_zero(first);
  if (first == 0) return std::nullopt;
  std::uint64_t value = first & (0x7FU >> more);
  for (int i = 0; i < more; ++i) value = value << 8U | static_cast<unsigned>(avio_r8(&bytes));
  return EbmlNumber{value, value == (std::uint64_t{1} << (7 * (more + 1))) - 1};
}

bool IsCutMatroska(AVIOContext& bytes) {
  constexpr std::uint64_t kSegment = 0x08538067;
  const std::int64_t size = avio_size(&bytes);
  // A recorder that cannot seek leaves the sizes of the outer elements open; those are entered.
  for (std::int64_t at = 0; at < size && avio_seek(&bytes, at, SEEK_SET) >= 0;) {
    const std::optional<EbmlNumber> id = ReadEbmlNumber(bytes);
    const std::optional<EbmlNumber> length = ReadEbmlNumber(bytes);
    if (!id || !length) return true;
    at = avio_tell(&bytes) + (length->unknown ? 0 : static_cast<std::int64_t>(length->value));
    if (at > size || (id->value == kSegment && !length->unknown)) return at > size;
  }
  return false;
}

// Its last packet, of either size, must start with the mark of one or be padding.
bool IsCutTransportStream(AVIOContext& bytes) {
  return std::ranges::none_of(std::array{188, 204}, [&](int packet_bytes) {
    if (avio_seek(&bytes, avio_size(&bytes) - packet_bytes, SEEK_SET) < 0) return true;
    const unsigned head = avio_rb32(&bytes);
    return head >> 24U == 0x47 || head == 0;
  });
}

}  // namespace

double LengthOnClock(const std::string& file, const AVFormatContext& input, double step_s,
                     const std::stop_token& stop) {
  const double stated_s =
      static_cast<double>(std::max<std::int64_t>(input.duration, 0)) / AV_TIME_BASE;
  const std::string_view format = input.iformat->name;
  if (input.pb == nullptr || format == "hls" || format == "dash") return stated_s;
  const bool may_reset = (input.iformat->flags & AVFMT_TS_DISCONT) != 0;
  const std::int64_t bytes = avio_size(input.pb);
  const bool large = bytes > kQuicklyReadBytes;
  const bool sparse = static_cast<double>(bytes) < kFewBytesForFrame * stated_s / step_s;
  if (!may_reset && (large || !sparse)) return stated_s;
  if (large && RunsEvenly(file, stop)) return stated_s;

  Demuxer demuxer(file, {}, stop);
  ClockedPackets packets(demuxer, *ChooseMainStream(demuxer.input(), file).stream, step_s, false);
  double length_s = 0;
  bool lost_a_stamp = false;
  while (const ffmpeg::Packet packet = demuxer.closed() ? nullptr : packets.Read()) {
    const std::optional<double> time_s = packets.TimeOf(*packet);
    lost_a_stamp = lost_a_stamp || !time_s;
    if (time_s) length_s = std::max(length_s, *time_s + step_s);
  }
  return may_reset || lost_a_stamp ? length_s : stated_s;
}

bool IsCutShort(const AVFormatContext& input) {
  if (input.pb == nullptr || input.pb->seekable == 0) return false;
  const std::string_view format = input.iformat->name;
  if (format == "mpegts") return IsCutTransportStream(*input.pb);
  return format.starts_with("matroska") && IsCutMatroska(*input.pb);
}

}  // namespace facetally
