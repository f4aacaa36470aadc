#include "media/ffmpeg.h"

#include <atomic>
#include <cstdarg>
#include <mutex>
#include <string_view>
#include <utility>

namespace facetally::ffmpeg {
namespace {

thread_local bool refused_a_size = false;

void CountErrors(void* about, int level, const char* format, va_list /*values*/) {
  if (level > AV_LOG_INFO || about == nullptr) return;
  const std::string_view message = format;
  if (message.starts_with("Picture size")) refused_a_size = true;
  const AVClass* kind = *static_cast<const AVClass**>(about);
  void* count = nullptr;
  if (kind == avformat_get_class() && level <= AV_LOG_ERROR)
    count = static_cast<AVFormatContext*>(about)->opaque;
  // Decoders' other errors are mostly about harmless metadata.
  if (kind == avcodec_get_class() &&
      (message.starts_with("error while decoding") || message.starts_with("concealing"))) {
    count = static_cast<AVCodecContext*>(about)->opaque;
  }
  if (count != nullptr) ++*static_cast<std::atomic<int>*>(count);
}

}  // namespace

void Silence() {
  static std::once_flag once;
  std::call_once(once, av_log_set_callback, CountErrors);
}

bool RefusedASize() { return std::exchange(refused_a_size, false); }

}  // namespace facetally::ffmpeg
