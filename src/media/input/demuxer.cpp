#include "media/input/demuxer.h"

extern "C" {
#include <libavutil/avstring.h>
}

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <span>
#include <utility>
#include <vector>

#include "core/limits.h"
#include "media/input/source_name.h"

namespace facetally {
namespace {

namespace fs = std::filesystem;

// FFmpeg's names for formats that hold their own video, and for those that refer to other files.
constexpr const char* kContainers =
    "asf,avi,dhav,dv,flv,gif,h264,hevc,ivf,matroska,mov,mpeg,mpegts,mxf,ogg,yuv4mpegpipe";
constexpr const char* kPlaylists = "concat,dash,hls,imf,sdp";

// Whether the first bytes are surely of one of those formats.
bool StartsLike(const std::string& file, const char* formats) {
  constexpr int kProbeBytes = 16384;
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return false;
  std::vector<char> head(kProbeBytes + AVPROBE_PADDING_SIZE);
  const auto size = std::ifstream(file, std::ios::binary).read(head.data(), kProbeBytes).gcount();
  // HLS is recognised only under its own extension.
  AVProbeData data{"a.m3u8", reinterpret_cast<unsigned char*>(head.data()), static_cast<int>(size),
                   nullptr};
  int score = AVPROBE_SCORE_RETRY;
  const AVInputFormat* format = av_probe_input_format2(&data, 1, &score);
  return format != nullptr && av_match_list(format->name, formats, ',') > 0;
}

Error TooLarge(const std::string& name) {
  return BadInput("{} has frames over the limit of {} megapixels; scale it down", name,
                  kMaxFramePixels / 1'000'000);
}

Error WhyUnreadable(const std::string& file, const std::string& name) {
  std::error_code ignored;
  if (fs::file_size(file, ignored) == 0)
    return BadInput("{} is empty; copy or record it again", name);
  if (StartsLike(file, kPlaylists)) {
    return BadInput(
        "{} is a playlist whose parts cannot be read, and a local file may not open the "
        "network; give the video or the stream's URL itself",
        name);
  }
  if (StartsLike(file, "mov")) {
    return BadInput(
        "{} is an MP4 or MOV file whose index is missing or broken, as when a recording or "
        "a copy is cut short; get a whole copy",
        name);
  }
  if (StartsLikeVideo(file)) return BadInput("the start of {} is damaged; get a whole copy", name);
  return NoVideo(name);
}

}  // namespace

bool StartsLikeVideo(const std::string& file) { return StartsLike(file, kContainers); }

Error NoVideo(const std::string& name) {
  return BadInput(
      "{} is not a video or a photo that can be read; try an MP4, MKV, JPEG or PNG file", name);
}

void RequireFrameSize(const std::string& name, int width, int height) {
  if (std::int64_t{width} * height > kMaxFramePixels) throw TooLarge(name);
}

Demuxer::Demuxer(const std::string& source, const SourceOptions& options, std::stop_token stop)
    : name_(source == "-" ? "standard input" : PublicName(source)),
      networked_(KindOf(source) == SourceKind::kStream),
      timeout_(options.stream_timeout_s),
      stop_(std::move(stop)) {
  ffmpeg::RefusedASize();
  ffmpeg::Options settings;
  const std::string file = source == "-" ? "/dev/stdin" : source;
  std::string url = "file:" + file;
  if (networked_) {
    url = source;
    settings.Set("rtsp_flags", "prefer_tcp");
    settings.Set("analyzeduration", "1000000");
  } else {
    settings.Set("protocol_whitelist", "file,pipe");
    settings.Set("pattern_type", "none");
    if (source != "-") RequireReadableFile(source);
  }
  if (source == "-" && !fs::is_regular_file(file)) {
    url = "pipe:0";
    // FFmpeg asks ShouldInterrupt only between reads, so a read must not wait.
    if (fs::is_fifo(file)) fcntl(STDIN_FILENO, F_SETFL, O_NONBLOCK);
  }
  if (options.self_contained) settings.Set("format_whitelist", kContainers);

  const int status = Open(url, settings);
  if (status >= 0) return;
  if (closed()) throw MakeError(ErrorKind::kInterrupted, "stopped while opening {}", name_);
  if (networked_) RefuseStream(source, status);
  if (ffmpeg::RefusedASize()) throw TooLarge(name_);
  throw WhyUnreadable(file, name_);
}

int Demuxer::Open(const std::string& url, ffmpeg::Options& settings) {
  AVFormatContext* input = avformat_alloc_context();
  ffmpeg::KeepQuiet(*input);
  input->interrupt_callback = {ShouldInterrupt, this};
  RestartTimeout();
  int status = avformat_open_input(&input, url.c_str(), nullptr, settings.get());
  input_.reset(input);
  if (status < 0) return status;
  input->opaque = &faults_;

  // Probing decodes a frame, so the limit has to hold here already.
  for (const AVStream* stream : std::span(input->streams, input->nb_streams)) {
    RequireFrameSize(name_, stream->codecpar->width, stream->codecpar->height);
  }
  std::vector<AVDictionary*> limits(input->nb_streams);
  for (AVDictionary*& limit : limits) {
    av_dict_set_int(&limit, "max_pixels", kMaxFramePixels, 0);
    ffmpeg::KeepQuiet(limit);
  }
  status = avformat_find_stream_info(input, limits.empty() ? nullptr : limits.data());
  for (AVDictionary*& limit : limits) av_dict_free(&limit);
  return status;
}

void Demuxer::RefuseStream(const std::string& source, int status) const {
  if (status == AVERROR_HTTP_UNAUTHORIZED || status == AVERROR_HTTP_FORBIDDEN) {
    throw BadInput("the stream {} refused us; check the user and the password in its URL", name_);
  }
  const std::string message =
      fmt::format("cannot open the stream {}: {}; check the address, and that the server is up",
                  name_, status == AVERROR_EXIT ? "no answer in time" : ffmpeg::ErrorText(status));
  // RTSP and HLS servers answer "not found" until somebody publishes; other web servers mean it.
  const bool plain_web = source.starts_with("http") && !name_.ends_with(".m3u8");
  const bool wrong_page = status == AVERROR_HTTP_NOT_FOUND || status == AVERROR_INVALIDDATA;
  if (status == AVERROR_PROTOCOL_NOT_FOUND || (plain_web && wrong_page))
    throw BadInput("{}", message);
  throw MakeError(ErrorKind::kOutage, "{}", message);
}

int Demuxer::ShouldInterrupt(void* self) {
  const auto& demuxer = *static_cast<const Demuxer*>(self);
  return demuxer.closed() || Clock::now() > demuxer.deadline_ ? 1 : 0;
}

void Demuxer::RestartTimeout() {
  if (networked_) deadline_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(timeout_);
}

ffmpeg::Packet Demuxer::Read() {
  ffmpeg::Packet packet(av_packet_alloc());
  int status = av_read_frame(input_.get(), packet.get());
  // After a timeout, parsers give up the frame that they held, which is stale by then.
  if (Clock::now() > deadline_) status = AVERROR_EXIT;
  if (status >= 0) {
    // MPEG-TS also sets the flag where two whole recordings were joined.
    const bool joins = std::string_view(input_->iformat->name) == "mpegts";
    if ((packet->flags & AV_PKT_FLAG_CORRUPT) != 0 && !joins) faults_.Add();
    return packet;
  }
  // Some demuxers take a failed read for the end.
  error_ = status != AVERROR_EOF ? status : (input_->pb != nullptr ? input_->pb->error : 0);
  if (error_ == AVERROR_EOF) error_ = 0;
  return nullptr;
}

}  // namespace facetally
