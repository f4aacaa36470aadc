#include "media/video_reader.h"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <string_view>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "media/source_name.h"

namespace facetally {
namespace {

// Decoding this far to reach a start is cheaper than the risk of a seek in a badly indexed file.
constexpr double kSeekAfterS = 20;

// These "video" codecs draw a text file as a terminal would.
bool IsTextArt(AVCodecID codec) {
  return codec == AV_CODEC_ID_ANSI || codec == AV_CODEC_ID_BINTEXT || codec == AV_CODEC_ID_XBIN ||
         codec == AV_CODEC_ID_IDF;
}

Error NoVideo(const std::string& name) {
  return Error("{} is not a video or a photo that can be read; try an MP4, MKV, JPEG or PNG file",
               name);
}

}  // namespace

VideoReader::VideoReader(const std::string& source, const SourceOptions& options,
                         std::stop_token stop)
    : name_(source == "-" ? "standard input" : PublicName(source)),
      options_(options),
      networked_(KindOf(source) == SourceKind::kStream),
      stop_(std::move(stop)) {
  ffmpeg::Silence();
  OpenInput(source);
  OpenDecoder();
  upright_ = std::make_unique<UprightFilter>(*input_, *stream_);

  const AVRational rate = av_guess_frame_rate(input_.get(), stream_, nullptr);
  if (rate.num > 0 && rate.den > 0) info_.fps = av_q2d(rate);
  if (input_->duration > 0) info_.duration_s = static_cast<double>(input_->duration) / AV_TIME_BASE;
  info_.size = {decoder_->width, decoder_->height};
  // A file on a web server has an end, and waits to be read.
  info_.live = networked_ && info_.duration_s == 0;

  if (!info_.live && options.span.start_s > kSeekAfterS && stream_->start_time != AV_NOPTS_VALUE) {
    const double tick_s = av_q2d(stream_->time_base);
    origin_s_ = static_cast<double>(stream_->start_time) * tick_s;
    const auto target = static_cast<std::int64_t>((*origin_s_ + options.span.start_s) / tick_s);
    av_seek_frame(input_.get(), stream_->index, target, AVSEEK_FLAG_BACKWARD);
  }
}

int VideoReader::ShouldInterrupt(void* self) {
  const auto& reader = *static_cast<const VideoReader*>(self);
  return reader.closed() || Clock::now() > reader.deadline_ ? 1 : 0;
}

void VideoReader::RestartTimeout() {
  if (!networked_) return;
  deadline_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(
                                 std::chrono::duration<double>(options_.stream_timeout_s));
}

void VideoReader::OpenInput(const std::string& source) {
  ffmpeg::Options settings;
  std::string url = source;
  if (networked_) {
    settings.Set("rtsp_flags", "prefer_tcp");
    settings.Set("analyzeduration", "1000000");
  } else if (source == "-") {
    url = "pipe:0";
    // FFmpeg asks ShouldInterrupt only between reads, so a read must not wait.
    if (std::filesystem::is_fifo("/dev/stdin")) fcntl(STDIN_FILENO, F_SETFL, O_NONBLOCK);
  } else {
    RequireReadableFile(source);
    url = "file:" + source;
    settings.Set("pattern_type", "none");
  }
  // A local playlist must not be able to open the network.
  if (!networked_) settings.Set("protocol_whitelist", "file,pipe");

  AVFormatContext* input = avformat_alloc_context();
  input->interrupt_callback = {ShouldInterrupt, this};
  RestartTimeout();
  int status = avformat_open_input(&input, url.c_str(), nullptr, settings.get());
  input_.reset(input);
  if (status >= 0) status = avformat_find_stream_info(input, nullptr);
  if (status >= 0) return;
  if (closed()) throw Error("stopped while opening {}", name_);
  if (!networked_) throw NoVideo(name_);
  throw Error("cannot open the stream {}: {}; check the address, and that the server is up", name_,
              status == AVERROR_EXIT ? "no answer in time" : ffmpeg::ErrorText(status));
}

void VideoReader::OpenDecoder() {
  const AVCodec* codec = nullptr;
  const int index = av_find_best_stream(input_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
  if (index < 0 || IsTextArt(codec->id)) throw NoVideo(name_);
  stream_ = input_->streams[index];
  decoder_.reset(avcodec_alloc_context3(codec));
  avcodec_parameters_to_context(decoder_.get(), stream_->codecpar);
  decoder_->pkt_timebase = stream_->time_base;
  decoder_->max_pixels = kMaxPixels;
  decoder_->thread_count = options_.threads;
  // Each frame thread holds a frame back, which on a live stream is delay.
  if (networked_) decoder_->thread_type = FF_THREAD_SLICE;
  if (avcodec_open2(decoder_.get(), codec, nullptr) < 0) throw NoVideo(name_);
}

bool VideoReader::arrives_in_segments() const {
  const std::string_view format = input_->iformat->name;
  return format == "hls" || format == "dash";
}

void VideoReader::FeedDecoder() {
  const ffmpeg::Packet packet(av_packet_alloc());
  int status = 0;
  RestartTimeout();
  while ((status = av_read_frame(input_.get(), packet.get())) >= 0 &&
         packet->stream_index != stream_->index) {
    av_packet_unref(packet.get());
  }
  if (status < 0) {
    if (status != AVERROR_EOF) read_error_ = status;
    avcodec_send_packet(decoder_.get(), nullptr);
  } else if (avcodec_send_packet(decoder_.get(), packet.get()) < 0 ||
             (packet->flags & AV_PKT_FLAG_CORRUPT) != 0) {
    ++bad_packets_;
  }
}

ffmpeg::FramePtr VideoReader::Decode() {
  ffmpeg::FramePtr frame(av_frame_alloc());
  while (!closed()) {
    const int status = avcodec_receive_frame(decoder_.get(), frame.get());
    if (status >= 0) return frame;
    if (status == AVERROR_EOF) break;
    if (status == AVERROR(EAGAIN)) {
      FeedDecoder();
    } else {
      ++bad_packets_;
    }
  }
  return nullptr;
}

double VideoReader::TimeOf(const AVFrame& frame) {
  const double expected_s = last_time_s_ ? *last_time_s_ + 1 / info_.fps : 0;
  double time_s = expected_s;
  if (frame.best_effort_timestamp != AV_NOPTS_VALUE) {
    const double stamp_s =
        static_cast<double>(frame.best_effort_timestamp) * av_q2d(stream_->time_base);
    // Timestamps start again where two recordings were joined; time carries on.
    if (!origin_s_ || (last_time_s_ && stamp_s - *origin_s_ <= *last_time_s_)) {
      origin_s_ = stamp_s - expected_s;
    }
    time_s = stamp_s - *origin_s_;
  }
  last_time_s_ = time_s;
  return time_s;
}

std::optional<Frame> VideoReader::Read() {
  constexpr double kRoundingS = 1e-6;
  const TimeSpan span = info_.live ? TimeSpan() : options_.span;  // LiveSource has its own clock.
  while (ffmpeg::FramePtr frame = Decode()) {
    const Moment moment{frames_++, TimeOf(*frame), std::nullopt};
    if (moment.time_s + kRoundingS >= span.end_s) break;
    if (moment.time_s + kRoundingS >= span.start_s) {
      return Frame{moment, upright_->Apply(std::move(frame))};
    }
  }
  if (closed()) return std::nullopt;
  if (networked_ && read_error_ != 0) {
    throw Error("lost the stream {}: {}; check the camera and the network", name_,
                read_error_ == AVERROR_EXIT ? "no data in time" : ffmpeg::ErrorText(read_error_));
  }
  if (frames_ == 0 && !origin_s_) throw NoVideo(name_);
  return std::nullopt;
}

std::optional<std::string> VideoReader::damage() const {
  if (closed() || info_.live || (read_error_ == 0 && bad_packets_ == 0)) return std::nullopt;
  return fmt::format("{} is damaged or cut short; what could be read ends at {}", name_,
                     Timecode(last_time_s_.value_or(0)));
}

}  // namespace facetally
