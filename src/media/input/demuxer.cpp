#include "media/input/demuxer.h"

extern "C" {
#include <libavutil/avstring.h>
#include <libavutil/opt.h>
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
#include "media/input/stream_errors.h"
#include "util/text.h"
#include "util/url.h"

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

bool IsFileUrl(const std::string& source) { return Lower(source).starts_with("file://"); }

// Where the redirections of a web address have led.
std::string LocationOf(AVIOContext* bytes) {
  std::uint8_t* text = nullptr;
  av_opt_get(bytes, "location", AV_OPT_SEARCH_CHILDREN, &text);
  const std::unique_ptr<std::uint8_t, decltype(&av_free)> owner(text, av_free);
  return text != nullptr ? reinterpret_cast<char*>(text) : "";
}

// These playlists open their parts past OpenPart, and so unchecked.
void RequirePartsCanBeChecked(AVFormatContext& input, const std::string& url,
                              const std::string& name) {
  const AVInputFormat* format = nullptr;
  if (av_probe_input_buffer2(input.pb, &format, url.c_str(), &input, 0, 0) < 0 ||
      av_match_list(format->name, "concat,dash,imf", ',') <= 0)
    return;
  throw BadInput(
      "{} is a playlist of a kind ({}) whose parts' certificates cannot be checked; give its HLS "
      "address, or turn stream.verify off",
      name, format->name);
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

std::string LocalPathOf(const std::string& source) {
  if (source == "-") return "/dev/stdin";
  return IsFileUrl(source) ? source.substr(std::strlen("file://")) : source;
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
      networked_(KindOf(source) == SourceKind::kStream && !IsFileUrl(source)),
      timeout_(options.stream_timeout_s),
      ca_file_(options.trust.ca_file),
      stop_(std::move(stop)) {
  ffmpeg::RefusedASize();
  ffmpeg::Options settings;
  ffmpeg::TakeRemarks();
  const std::string file = LocalPathOf(source);
  std::string url = "file:" + file;
  if (networked_) {
    url = MendedUrl(source);
    if (!ca_file_.empty()) RequireReadableFile(ca_file_);
    if (options.verify_tls) relay_.emplace(options.trust);
    settings.Set("rtsp_flags", "prefer_tcp");
    settings.Set("analyzeduration", "1000000");
  } else {
    settings.Set("protocol_whitelist", "file,pipe");
    settings.Set("pattern_type", "none");
    settings.Set("export_xmp", "1");
    if (source != "-") RequireReadableFile(file);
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
  if (const std::optional<TlsFailure> failure = relay_ ? relay_->TakeFailure() : std::nullopt)
    throw WhyStreamFailed(name_, *failure);
  if (networked_)
    throw WhyStreamFailed(url, name_, Clock::now() > deadline_ ? AVERROR_EXIT : status);
  if (ffmpeg::RefusedASize()) throw TooLarge(name_);
  throw WhyUnreadable(file, name_);
}

Demuxer::~Demuxer() {
  leaving_ = true;
  deadline_ = Clock::now() + std::chrono::milliseconds(500);
  input_.reset();
}

std::string Demuxer::Checked(const std::string& url, AVDictionary** settings) {
  av_dict_set_int(settings, "tls_verify", relay_ ? 1 : 0, 0);
  if (!relay_) return url;
  if (!ca_file_.empty()) av_dict_set(settings, "ca_file", ca_file_.c_str(), 0);
  const std::string routed = relay_->Route(url);
  // A proxy would be sent the request in the clear. FFmpeg uses none that is not a URL.
  av_dict_set(settings, "http_proxy", relay_->Carries(routed) ? "none" : nullptr, 0);
  return routed;
}

// A plain server's redirection is the one place where FFmpeg speaks TLS itself. It takes no
// password along, and FFmpeg's check is not whole, so the address that it led to is opened again.
int Demuxer::OpenChecked(std::string& url, AVDictionary** settings, AVIOContext** bytes,
                         const Opener& open) {
  constexpr int kMostRedirections = 4;
  for (int i = 0; i < kMostRedirections; ++i) {
    url = Checked(url, settings);
    ffmpeg::Options own;
    av_dict_copy(own.get(), *settings, 0);
    const int status = open(url.c_str(), own.get());
    const std::string location = status >= 0 && relay_ ? LocationOf(*bytes) : "";
    if (!Lower(location).starts_with("https:")) return status;
    avio_closep(bytes);
    url = location;
  }
  return AVERROR(ELOOP);
}

int Demuxer::OpenPart(AVFormatContext* input, AVIOContext** bytes, const char* url, int flags,
                      AVDictionary** settings) {
  auto& demuxer = *static_cast<Demuxer*>(input->interrupt_callback.opaque);
  ffmpeg::Options none;
  std::string part = url;
  return demuxer.OpenChecked(part, settings != nullptr ? settings : none.get(), bytes,
                             [&](const char* checked, AVDictionary** own) {
                               return demuxer.open_part_(input, bytes, checked, flags, own);
                             });
}

int Demuxer::Open(std::string url, ffmpeg::Options& settings) {
  input_.reset(avformat_alloc_context());
  ffmpeg::KeepQuiet(*input_);
  input_->interrupt_callback = {ShouldInterrupt, this};
  if (networked_) open_part_ = std::exchange(input_->io_open, OpenPart);
  RestartTimeout();
  std::error_code ignored;
  if (url.starts_with("http") || url == "pipe:0" ||
      (url.starts_with("file:") && fs::is_fifo(url.substr(std::strlen("file:")), ignored))) {
    const int status =
        OpenChecked(url, settings.get(), &input_->pb, [&](const char* checked, AVDictionary** own) {
          return avio_open2(&input_->pb, checked, AVIO_FLAG_READ, &input_->interrupt_callback, own);
        });
    if (status < 0) return status;
    bytes_.reset(input_->pb);
    input_->flags |= AVFMT_FLAG_CUSTOM_IO;
    if (JpegStream::Suits(*bytes_)) return OpenJpegs(url);
    if (bytes_->error < 0) return bytes_->error;
    if (relay_ && relay_->Carries(url)) RequirePartsCanBeChecked(*input_, url, name_);
  } else if (networked_) {
    url = Checked(url, settings.get());
    // Or an RTSP server's redirection would take the password to a server that nobody checks.
    if (relay_) settings.Set("protocol_blacklist", "tls");
  }
  AVFormatContext* input = input_.release();
  const int status = avformat_open_input(&input, url.c_str(), nullptr, settings.get());
  input_.reset(input);
  return status < 0 ? status : FindStreams();
}

// The context only describes the one stream; its packets come from `jpegs_`.
int Demuxer::OpenJpegs(const std::string& url) {
  constexpr AVRational kAssumedRate{25, 1};
  JpegStream& jpegs = jpegs_.emplace(*bytes_);
  if (!jpegs.Has(1)) return bytes_->error < 0 ? bytes_->error : AVERROR_INVALIDDATA;
  RequireFrameSize(name_, jpegs.width(), jpegs.height());
  snapshot_ = url.starts_with("http") && !jpegs.multipart() && !jpegs.Has(2);
  input_->iformat = av_find_input_format("mjpeg");
  input_->opaque = &faults_;
  AVStream* stream = avformat_new_stream(input_.get(), nullptr);
  stream->r_frame_rate = stream->avg_frame_rate = kAssumedRate;
  stream->time_base = av_inv_q(kAssumedRate);
  stream->codecpar->codec_type = AVMEDIA_TYPE_VIDEO;
  stream->codecpar->codec_id = AV_CODEC_ID_MJPEG;
  stream->codecpar->width = jpegs.width();
  stream->codecpar->height = jpegs.height();
  return 0;
}

int Demuxer::FindStreams() {
  AVFormatContext* input = input_.get();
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
  const int status = avformat_find_stream_info(input, limits.empty() ? nullptr : limits.data());
  for (AVDictionary*& limit : limits) av_dict_free(&limit);
  return status;
}

int Demuxer::ShouldInterrupt(void* self) {
  const auto& demuxer = *static_cast<const Demuxer*>(self);
  return (demuxer.closed() && !demuxer.leaving_) || Clock::now() > demuxer.deadline_ ? 1 : 0;
}

void Demuxer::RestartTimeout() {
  if (networked_) deadline_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(timeout_);
}

ffmpeg::Packet Demuxer::Read() {
  ffmpeg::Packet packet = jpegs_ ? jpegs_->Next() : ffmpeg::Packet(av_packet_alloc());
  int status = packet ? 0 : AVERROR_EOF;
  if (!jpegs_) status = av_read_frame(input_.get(), packet.get());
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
  // FFmpeg 8 takes the end of a reply that has no length for an error.
  if (error_ == AVERROR_EOF || snapshot_) error_ = 0;
  return nullptr;
}

}  // namespace facetally
