#include "media/ffmpeg_log.h"

#include <cstdarg>
#include <cstddef>
#include <mutex>
#include <set>
#include <string_view>
#include <utility>

#include "util/log.h"

namespace facetally::ffmpeg {
namespace {

// Added to a message's level, it puts even a fatal one past the most verbose setting.
constexpr int kQuietOffset = 128;

std::atomic<bool> log_captured = false;
thread_local bool refused_a_size = false;
thread_local Remarks remarks;

// The callback sees every context in the process, and another owner's `opaque` is not ours to use.
struct FaultCounts {
  std::mutex mutex;
  std::set<void*> living;
};

FaultCounts& Counts() {
  static auto* const kCounts = new FaultCounts;  // Outlives any decoding thread.
  return *kCounts;
}

void CountFault(void* about, int level, std::string_view message) {
  const AVClass* kind = *static_cast<const AVClass**>(about);
  void* opaque = nullptr;
  if (kind == avformat_get_class() && level <= AV_LOG_ERROR)
    opaque = static_cast<AVFormatContext*>(about)->opaque;
  // Decoders' other errors are mostly about harmless metadata.
  if (kind == avcodec_get_class() &&
      (message.starts_with("error while decoding") || message.starts_with("concealing"))) {
    opaque = static_cast<AVCodecContext*>(about)->opaque;
  }
  const std::scoped_lock lock(Counts().mutex);
  if (Counts().living.contains(opaque)) static_cast<FaultCount*>(opaque)->Add();
}

void OnMessage(void* about, int level, const char* format, va_list values) {
  // RTSP and HTTP trace the lines of a reply so.
  const bool header = std::string_view(format).starts_with("line='") ||
                      std::string_view(format).starts_with("header='");
  if (level > AV_LOG_INFO && !header) return;
  if (std::string_view(format).starts_with("Picture size")) refused_a_size = true;
  if (about != nullptr) CountFault(about, level, format);
  std::array<char, 1024> line{};
  int with_prefix = 1;
  av_log_format_line2(about, level, format, values, line.data(), line.size(), &with_prefix);
  const std::string_view text = line.data();
  if (header) {
    remarks.asked_for_sha256 |= text.find("Digest") != std::string_view::npos &&
                                text.find("SHA-256") != std::string_view::npos;
    return;
  }
  if (level <= AV_LOG_ERROR)
    remarks.last_error = text.substr(text.starts_with('[') ? text.find(']') + 1 : 0);
  log::Debug("ffmpeg", "{}", text);
}

}  // namespace

void KeepQuiet(AVCodecContext& codec) {
  if (!log_captured) codec.log_level_offset = kQuietOffset;
}

void KeepQuiet(AVDictionary*& codec_options) {
  if (!log_captured) av_dict_set_int(&codec_options, "log_level_offset", kQuietOffset, 0);
}

// A format context has no field for the offset, but its class may name any. A limit of 128 streams
// is ample, so that field serves as both.
void KeepQuiet(AVFormatContext& format) {
  static const AVClass kQuietClass = [] {
    AVClass quiet = *avformat_get_class();
    quiet.log_level_offset_offset = offsetof(AVFormatContext, max_streams);
    return quiet;
  }();
  if (log_captured) return;
  format.max_streams = kQuietOffset;
  format.av_class = &kQuietClass;
}

FaultCount::FaultCount() {
  const std::scoped_lock lock(Counts().mutex);
  Counts().living.insert(this);
}

FaultCount::~FaultCount() {
  const std::scoped_lock lock(Counts().mutex);
  Counts().living.erase(this);
}

Remarks TakeRemarks() { return std::exchange(remarks, {}); }

bool RefusedASize() { return std::exchange(refused_a_size, false); }

}  // namespace facetally::ffmpeg

void facetally::CaptureFfmpegLog() {
  av_log_set_callback(ffmpeg::OnMessage);
  ffmpeg::log_captured = true;
}
