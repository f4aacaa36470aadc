#include "media/input/clip_metadata.h"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <ctime>
#include <span>
#include <string_view>

#include "media/input/photo_metadata.h"
#include "util/fingerprint.h"
#include "util/text.h"
#include "util/time.h"

namespace facetally {
namespace {

// Of the file, or else of the video, or else of any other track.
std::string TagOf(const AVFormatContext& input, const AVStream& video, const char* key) {
  std::vector<const AVDictionary*> places{input.metadata, video.metadata};
  for (const AVStream* other : std::span(input.streams, input.nb_streams))
    places.push_back(other->metadata);
  for (const AVDictionary* tags : places) {
    if (const AVDictionaryEntry* tag = av_dict_get(tags, key, nullptr, 0)) return tag->value;
  }
  return "";
}

// AVCHD has a list of five-byte records in a user's SEI message. Their digits are decimal, a byte
// for two. Record 0x18 is the zone, the year and the month, and 0x19 is the rest.
std::string AvchdDate(std::string_view packet) {
  using namespace std::string_view_literals;
  constexpr auto kMark = "\x17\xee\x8c\x60\xf8\x4d\x11\xd9\x8c\xd6\x08\x00\x20\x0c\x9a\x66MDPM"sv;
  const std::size_t at = packet.find(kMark);
  if (at == std::string_view::npos) return "";
  const std::string list =
      Replaced(std::string(packet.substr(at + kMark.size(), 64)), "\0\0\3"sv, "\0\0"sv);
  for (std::size_t i = 1; i + 10 <= list.size(); i += 5) {
    const auto* b = reinterpret_cast<const std::uint8_t*>(&list[i]);
    if (b[0] != 0x18 || b[5] != 0x19) continue;
    // The zone's bits: not known, summer time, sign, four of hours, and a half hour.
    const int minutes =
        ((b[1] & 0x20) != 0 ? -30 : 30) * (b[1] & 0x1F) + ((b[1] & 0x40) != 0 ? 60 : 0);
    const std::string zone = fmt::format("{}{:02}:{:02}", minutes < 0 ? '-' : '+',
                                         std::abs(minutes) / 60, std::abs(minutes) % 60);
    return fmt::format("{:02x}{:02x}-{:02x}-{:02x} {:02x}:{:02x}:{:02x}{}", b[2], b[3], b[4], b[6],
                       b[7], b[8], b[9], b[1] == 0xFF ? "" : zone);
  }
  return "";
}

// A DV frame is made of blocks of 80 bytes. Its auxiliary ones hold five-byte packs, of which 0x62
// is the day and 0x63 the time.
std::string DvDate(std::string_view frame) {
  constexpr std::size_t kBlock = 80;
  std::string day;
  std::string time;
  for (std::size_t block = 3 * kBlock; block < 6 * kBlock && block + kBlock <= frame.size();
       block += kBlock) {
    for (std::size_t i = 3; i + 5 <= kBlock; i += 5) {
      const auto* b = reinterpret_cast<const std::uint8_t*>(&frame[block + i]);
      if (b[0] == 0x62) {
        day = fmt::format("{}{:02x}-{:02x}-{:02x}", b[4] < 0x70 ? 20 : 19, b[4], b[3] & 0x1F,
                          b[2] & 0x3F);
      }
      if (b[0] == 0x63 && b[4] != 0xFF)
        time = fmt::format(" {:02x}:{:02x}:{:02x}", b[4] & 0x3F, b[3] & 0x7F, b[2] & 0x7F);
    }
  }
  return day + time;
}

// In the file properties of Windows Media, which FFmpeg does not pass on.
double AsfDate(const std::string& file) {
  constexpr std::string_view kProperties = "\xA1\xDC\xAB\x8C\x47\xA9\xCF\x11\x8E\xE4";
  constexpr std::size_t kDateAt = 48;
  constexpr double kFrom1601S = 11'644'473'600;
  const std::string head = HeadOf(file, 1 << 16);
  const std::size_t at = head.find(kProperties);
  if (at == std::string::npos || at + kDateAt + 8 > head.size()) return 0;
  const double at_s = static_cast<double>(AV_RL64(&head[at + kDateAt])) / 1e7 - kFrom1601S;
  return at_s > -kFrom1601S / 2 && at_s < kFrom1601S / 2 ? at_s : 0;
}

// QuickTime counts from 1904, but FFmpeg takes a date before 1970 for a count from 1970, as some
// programs write it. That cannot be right if it lands in the future.
double QuickTimeDate(double read_s) {
  constexpr double kFrom1904S = 2'082'844'800;
  const bool future = read_s > static_cast<double>(std::time(nullptr)) + 2 * 86400;
  return future && read_s < kFrom1904S ? read_s - kFrom1904S : read_s;
}

}  // namespace

double RecordedAt(const AVFormatContext& input, const AVStream& video, const AVPacket* first,
                  const std::string& file) {
  const std::string_view format = input.iformat->name;
  const auto tagged = [&](const char* key) { return ParseDate(TagOf(input, video, key)); };
  std::vector<double> dates{tagged("com.apple.quicktime.creationdate"), tagged("date_recorded")};
  if (first != nullptr) {
    const std::string_view bytes(reinterpret_cast<const char*>(first->data), first->size);
    if (video.codecpar->codec_id == AV_CODEC_ID_H264) dates.push_back(ParseDate(AvchdDate(bytes)));
    if (video.codecpar->codec_id == AV_CODEC_ID_DVVIDEO) dates.push_back(ParseDate(DvDate(bytes)));
  }
  const double written_s = tagged("creation_time");
  dates.insert(dates.end(), {DateInXmp(TagOf(input, video, "xmp")), tagged("date"),
                             format.starts_with("mov") ? QuickTimeDate(written_s) : written_s,
                             tagged("creationdate"), tagged("modification_date"),
                             format == "asf" ? AsfDate(file) : 0});
  std::erase(dates, 0);
  if (dates.empty()) return 0;
  // A bare day gives way to a time on that day.
  const auto timed = std::ranges::find_if(
      dates, [&](double at_s) { return at_s != dates[0] && LocalMidnight(at_s) == dates[0]; });
  return timed != dates.end() ? *timed : dates[0];
}

std::string StartTimecode(const AVFormatContext& input, const AVStream& video) {
  const std::string timecode = TagOf(input, video, "timecode");
  return FitsPattern(R"(^\d\d:\d\d:\d\d[:;.]\d{2,3}\z)", timecode) ? Replaced(timecode, ".", ";")
                                                                   : "";
}

}  // namespace facetally
