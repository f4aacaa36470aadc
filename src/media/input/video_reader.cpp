#include "media/input/video_reader.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "core/limits.h"
#include "media/input/clip_metadata.h"
#include "media/input/file_length.h"
#include "media/input/main_stream.h"
#include "media/input/source_name.h"
#include "util/stopwatch.h"
#include "util/time.h"

namespace facetally {
namespace {

constexpr double kSkipAfterS = 20;  // A start that is nearer than this is reached by decoding.
constexpr double kSoundLeadS = 1;   // Sound can be stored this far ahead of its picture.
constexpr double kRoundingS = 1e-6;
// Encoders seldom put more frames than this in a row that no other frame refers to.
constexpr double kUnreferencedInRow = 3;
constexpr double kMaxNominalFps = 240;  // More is a time base that a file gives in place of a rate.

}  // namespace

VideoReader::VideoReader(const std::string& source, const SourceOptions& options,
                         const std::stop_token& stop, bool for_copy)
    : demuxer_(source, options, stop),
      threads_(options.threads),
      frame_every_s_(options.frame_every_s) {
  AVFormatContext& input = demuxer_.input();
  const MainStream main = ChooseMainStream(input, demuxer_.name());
  stream_ = main.stream;
  info_.left_out = main.left_out;
  decoder_ = NewDecoder();
  upright_ = NewFilter(/*keep_hdr=*/for_copy);

  const double fps = av_q2d(av_guess_frame_rate(&input, stream_, nullptr));
  if (fps > 0 && fps <= kMaxNominalFps) info_.fps = fps;
  if (input.duration > 0) info_.duration_s = static_cast<double>(input.duration) / AV_TIME_BASE;
  info_.size = {decoder_->width, decoder_->height};
  // A file on a web server has an end, and waits to be read.
  const bool sized = !arrives_in_segments() && input.pb != nullptr && avio_size(input.pb) > 0;
  info_.live = demuxer_.networked() && info_.duration_s == 0 && !sized && !is_snapshot();
  if (is_snapshot()) {
    info_.left_out = fmt::format(
        "{} gives one picture a request, and was read once; set stream.poll to watch it as a "
        "camera",
        demuxer_.name());
  }
  if (!info_.live) span_ = options.span;  // LiveSource has its own clock.

  packets_ = std::make_unique<ClockedPackets>(demuxer_, *stream_, 1 / info_.fps, info_.live);
  info_.has_sound = options.sound && packets_->sound() != nullptr;
  for (const AVStream* other : std::span(input.streams, input.nb_streams)) {
    if (for_copy ? IsSideTrack(*other) : info_.has_sound && other == packets_->sound())
      Keep(*other);
  }
  // Of a playlist, the other renditions are then not downloaded.
  for (AVStream* other : std::span(input.streams, arrives_in_segments() ? input.nb_streams : 0)) {
    if (other != stream_ && !(info_.has_sound && other == packets_->sound()))
      other->discard = AVDISCARD_ALL;
  }
  std::error_code ignored;
  if (KindOf(source) == SourceKind::kFile && std::filesystem::is_regular_file(source, ignored))
    Describe(source, stop);
}

void VideoReader::Describe(const std::string& source, const std::stop_token& stop) {
  AVFormatContext& input = demuxer_.input();
  info_.duration_s = LengthOnClock(source, input, 1 / info_.fps, stop);
  info_.recorded_s = RecordedAt(input, *stream_, packets_->PeekVideo(), source);
  info_.timecode = StartTimecode(input, *stream_);
  const int sound = av_find_best_stream(&input, AVMEDIA_TYPE_AUDIO, -1, stream_->index, nullptr, 0);
  if (sound >= 0) info_.sound_channels = input.streams[sound]->codecpar->ch_layout.nb_channels;
  const std::string_view format = input.iformat->name;
  info_.seeks_quickly =
      packets_->has_index() && (format.starts_with("mov") || format.starts_with("matroska"));
}

std::unique_ptr<VideoReader> VideoReader::Open(const std::string& source,
                                               const SourceOptions& options,
                                               const std::stop_token& stop) {
  auto reader = std::make_unique<VideoReader>(source, options, stop);
  if (reader->info().live || reader->MoveTo(options.span)) return reader;
  reader.reset();
  return std::make_unique<VideoReader>(source, options, stop);
}

bool VideoReader::MoveTo(const TimeSpan& span) {
  span_ = span;
  ended_ = false;
  const AVIOContext* bytes = demuxer_.input().pb;
  const bool can_open_again = arrives_in_segments() || (bytes != nullptr && bytes->seekable != 0);
  if (span.start_s - last_time_s_.value_or(0) <= kSkipAfterS || !can_open_again ||
      !packets_->SkipTo(span.start_s - kSoundLeadS))
    return true;
  avcodec_flush_buffers(decoder_.get());
  skipped_ = true;
  sound_.clear();
  first_fed_s_.reset();
  last_time_s_.reset();
  // An index can be wrong, and so can the mark of a key frame. Only a decoded frame proves them.
  if (!DecodeNext()) return demuxer_.closed();
  return next_->best_effort_timestamp != AV_NOPTS_VALUE && last_time_s_ <= span.start_s;
}

ffmpeg::Codec VideoReader::NewDecoder() const {
  const AVCodec* codec = avcodec_find_decoder(stream_->codecpar->codec_id);
  RequireFrameSize(demuxer_.name(), stream_->codecpar->width, stream_->codecpar->height);
  ffmpeg::Codec decoder(avcodec_alloc_context3(codec));
  avcodec_parameters_to_context(decoder.get(), stream_->codecpar);
  decoder->pkt_timebase = stream_->time_base;
  decoder->max_pixels = kMaxFramePixels;
  decoder->opaque = demuxer_.input().opaque;
  ffmpeg::KeepQuiet(*decoder);
  decoder->thread_count = threads_;
  // Each frame thread holds a frame back, which on a live stream is delay.
  if (demuxer_.networked() || decoder->codec_id == AV_CODEC_ID_MJPEG)
    decoder->thread_type = FF_THREAD_SLICE;
  if (avcodec_open2(decoder.get(), codec, nullptr) < 0) throw NoVideo(demuxer_.name());
  return decoder;
}

std::unique_ptr<UprightFilter> VideoReader::NewFilter(bool keep_hdr) const {
  return std::make_unique<UprightFilter>(demuxer_.input(), *stream_, keep_hdr);
}

ffmpeg::Packet VideoReader::ReadPacket() {
  ffmpeg::Packet packet;
  while ((packet = packets_->Read()) && packet->stream_index != stream_->index) {
    const double time_s = packets_->TimeOf(*packet).value_or(0);
    const auto& codec = kept_codecs_.at(packet->stream_index);
    sound_.push_back(
        {time_s, std::make_shared<SoundPacket>(SoundPacket{std::move(packet), codec})});
  }
  // What the decoder of a lost stream still holds is stale by now.
  if (!packet && info_.live && demuxer_.error() != 0 && !demuxer_.closed()) RequireProperEnd();
  return packet;
}

void VideoReader::Keep(const AVStream& stream) {
  packets_->Keep(stream);
  ffmpeg::Owner<AVCodecParameters, avcodec_parameters_free> copy(avcodec_parameters_alloc());
  avcodec_parameters_copy(copy.get(), stream.codecpar);
  kept_codecs_[stream.index] = std::move(copy);
}

bool VideoReader::arrives_in_segments() const {
  const std::string_view format = demuxer_.input().iformat->name;
  return format == "hls" || format == "dash";
}

void VideoReader::NoteFault() {
  // Between a skip and the start, frames may refer to others that were not read.
  if (skipped_ && last_time_s_.value_or(0) < span_.start_s) return;
  first_fault_s_ = first_fault_s_.value_or(last_time_s_.value_or(0));
}

void VideoReader::FeedDecoder() {
  const Stopwatch watch;
  const ffmpeg::Packet packet = ReadPacket();
  waited_s_ = watch.seconds();
  if (!packet && (packets_->lacks_packets() || IsCutShort(demuxer_.input()))) NoteFault();
  if (packet && !first_fed_s_) first_fed_s_ = packets_->TimeOf(*packet);
  // No other frame needs such a one. Without timestamps, though, frames must be counted.
  if (packet && packet->pts != AV_NOPTS_VALUE && frame_every_s_ * info_.fps > kUnreferencedInRow)
    decoder_->skip_frame = AVDISCARD_NONREF;
  const int status = avcodec_send_packet(decoder_.get(), packet.get());
  if (packet ? status < 0 : demuxer_.error() != 0) NoteFault();
}

ffmpeg::FramePtr VideoReader::Decode() {
  ffmpeg::FramePtr frame(av_frame_alloc());
  while (!demuxer_.closed()) {
    const int status = avcodec_receive_frame(decoder_.get(), frame.get());
    if (demuxer_.found_faults()) NoteFault();
    if (status == AVERROR_EOF) break;
    if (status == AVERROR(EAGAIN)) {
      FeedDecoder();
      continue;
    }
    if (status < 0 || frame->decode_error_flags != 0) NoteFault();
    if (status >= 0) return frame;
  }
  return nullptr;
}

ffmpeg::FramePtr VideoReader::CatchUp() {
  constexpr double kBufferedS = 0.005;
  constexpr double kLongestS = 1;
  const Stopwatch watch;
  ffmpeg::FramePtr newest = Decode();
  while (waited_s_ < kBufferedS && watch.seconds() < kLongestS) {
    ffmpeg::FramePtr next = Decode();
    if (!next) break;
    newest = std::move(next);
  }
  sound_.clear();
  return newest;
}

double VideoReader::TimeOf(const AVFrame& frame) {
  // FFmpeg's guess turns to the stamps of decoding for good once a single frame lacks its own.
  const bool stamped = frame.pts != AV_NOPTS_VALUE;
  if (stamped && std::exchange(last_pts_, frame.pts) >= frame.pts && last_time_s_)
    in_order_ = false;
  const std::int64_t stamp = stamped && in_order_ ? frame.pts : frame.best_effort_timestamp;
  if (stamp == AV_NOPTS_VALUE) return last_time_s_ ? *last_time_s_ + 1 / info_.fps : 0;
  const double time_s = static_cast<double>(stamp) * av_q2d(stream_->time_base);
  // AVI stamps only the order of decoding, so a frame gets the stamp of a later packet.
  if (!last_time_s_ && !stamped) lag_s_ = time_s - first_fed_s_.value_or(time_s);
  return std::max(time_s - lag_s_, last_time_s_.value_or(0));
}

bool VideoReader::DecodeNext() {
  next_ = frames_ == 0 && info_.live && !arrives_in_segments() ? CatchUp() : Decode();
  if (!next_) return false;
  last_time_s_ = TimeOf(*next_);
  ++frames_;
  return true;
}

bool VideoReader::Advance() {
  for (; next_ || DecodeNext(); next_.reset()) {
    const Moment moment{frames_ - 1, last_time_s_.value_or(0), std::nullopt};
    if (moment.time_s + kRoundingS >= span_.end_s) break;
    if (moment.time_s + kRoundingS < std::max(span_.start_s, next_wanted_s_)) continue;
    if (frame_every_s_ > 0)
      next_wanted_s_ = (std::floor(moment.time_s / frame_every_s_) + 1) * frame_every_s_;
    in_filter_.push_back(moment);
    upright_->Push(std::move(next_));
    return true;
  }
  upright_->Push(nullptr);
  return false;
}

std::optional<Frame> VideoReader::Read() {
  std::optional<UprightFrame> next = ReadUpright();
  if (!next) return std::nullopt;
  return Frame{next->moment, PictureOf(std::move(next->frame)), std::move(next->sound)};
}

std::optional<VideoReader::UprightFrame> VideoReader::ReadUpright() {
  while (!demuxer_.closed()) {
    if (ffmpeg::FramePtr upright = upright_->Pop()) {
      UprightFrame frame{in_filter_.front(), std::move(upright), std::exchange(sound_, {})};
      in_filter_.pop_front();
      return frame;
    }
    if (ended_) {
      RequireProperEnd();
      break;
    }
    ended_ = !Advance();
  }
  return std::nullopt;
}

void VideoReader::RequireProperEnd() const {
  const std::string& name = demuxer_.name();
  if (const int error = demuxer_.error(); demuxer_.networked() && error != 0) {
    throw MakeError(ErrorKind::kOutage, "lost the stream {}: {}; check the camera and the network",
                    name, error == AVERROR_EXIT ? "no data in time" : ffmpeg::ErrorText(error));
  }
  if (frames_ > 0) return;
  const AVFormatContext& input = demuxer_.input();
  if (std::string_view(input.iformat->name).starts_with("mov") && input.pb->seekable == 0) {
    throw BadInput(
        "{} is an MP4 or MOV file with its index at the end, which a pipe cannot reach; "
        "give the file's name",
        name);
  }
  if (stream_->codecpar->width == 0) throw NoVideo(name);
  throw BadInput("no frame of {} can be decoded, so it is damaged or encrypted; get another copy",
                 name);
}

std::optional<std::string> VideoReader::damage() const {
  if (demuxer_.closed() || info_.live || !first_fault_s_) return std::nullopt;
  const double last_s = last_time_s_.value_or(0);
  if (last_s >= span_.end_s)
    return fmt::format("{} is damaged at about {}", demuxer_.name(), Timecode(*first_fault_s_));
  const std::string promised =
      info_.duration_s > last_s + 1 ? " of " + Timecode(info_.duration_s) : "";
  return fmt::format("{} is damaged or cut short, from about {}; what could be read ends at {}{}",
                     demuxer_.name(), Timecode(*first_fault_s_), Timecode(last_s), promised);
}

}  // namespace facetally
