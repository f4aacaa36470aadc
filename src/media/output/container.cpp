#include "media/output/container.h"

extern "C" {
#include <libavutil/opt.h>
}

#include <utility>

#include "util/error.h"
#include "util/text.h"

namespace facetally {
namespace {

constexpr std::int64_t kQuicklyRewrittenBytes = 100'000'000;

const char* FormatFor(const std::string& name) {
  const std::string file = Lower(name);
  if (file.ends_with(".mkv")) return "matroska";
  if (file.ends_with(".mov")) return "mov";
  return file.ends_with(".ts") ? "mpegts" : "mp4";
}

ffmpeg::Output NewOutput(const std::string& file, const std::string& path) {
  AVFormatContext* output = nullptr;
  if (avformat_alloc_output_context2(&output, nullptr, FormatFor(file), ("file:" + path).c_str()) <
      0)
    throw BadInput("this FFmpeg cannot write {}", FormatFor(file));
  ffmpeg::KeepQuiet(*output);
  output->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;  // As MP4's marks of a panorama are.
  return ffmpeg::Output(output);
}

// A format's own list has codecs that it refuses after all.
bool StartsWith(const std::string& file, const AVCodecParameters& codec) {
  const ffmpeg::Output trial = NewOutput(file, "");
  AVCodecParameters* copy = avformat_new_stream(trial.get(), nullptr)->codecpar;
  avcodec_parameters_copy(copy, &codec);
  copy->codec_tag = 0;
  if (avio_open_dyn_buf(&trial->pb) < 0) return false;
  const bool starts = avformat_write_header(trial.get(), nullptr) >= 0;
  std::uint8_t* bytes = nullptr;
  avio_close_dyn_buf(std::exchange(trial->pb, nullptr), &bytes);
  av_free(bytes);
  return starts;
}

}  // namespace

Container::Container(std::string file, std::stop_token stop)
    : file_(std::move(file)),
      stop_(std::move(stop)),
      staged_(IsPipe(file_) ? nullptr : std::make_unique<StagedFile>(file_)),
      output_(NewOutput(file_, staged_ ? staged_->path().string() : file_)) {}

bool Container::Holds(const AVCodecParameters& codec) const {
  const AVCodecID id = codec.codec_id;
  if (Is("mpegts")) {  // It takes anything, as data that no player knows.
    return av_match_name(avcodec_get_name(id),
                         "aac,aac_latm,ac3,eac3,mp2,mp3,opus,dts,dvb_subtitle,dvb_teletext") != 0;
  }
  if (Is("mp4") && (av_get_exact_bits_per_sample(id) > 0 || id == AV_CODEC_ID_VORBIS)) return false;
  return id != AV_CODEC_ID_NONE &&
         avformat_query_codec(output_->oformat, id, FF_COMPLIANCE_NORMAL) == 1 &&
         StartsWith(file_, codec);
}

void Container::Check(int status) const {
  if (status >= 0) return;
  if (pipe_) pipe_->Rethrow();
  throw MakeError(ErrorKind::kCannotWrite, "cannot write {}: {}; choose another place",
                  file_ == "-" ? "standard output" : file_, ffmpeg::ErrorText(status));
}

void Container::Begin(bool in_pieces) {
  if (staged_) {
    Check(avio_open(&output_->pb, output_->url, AVIO_FLAG_WRITE));
  } else {
    output_->pb = pipe_.emplace(file_, stop_).context();
    output_->flags |= AVFMT_FLAG_CUSTOM_IO;
  }
  ffmpeg::Options settings;
  if (in_pieces || output_->pb->seekable == 0) {
    settings.Set("movflags", "empty_moov+default_base_moof+delay_moov");
    settings.Set("frag_duration", "1000000");
    settings.Set("cluster_time_limit", "1000");
    settings.Set("flush_packets", "1");
    settings.Set("max_interleave_delta", "500000");
  } else {
    settings.Set("movflags", "faststart");
  }
  Check(avformat_write_header(output_.get(), settings.get()));
}

void Container::Write(AVPacket& packet, AVRational time_base, const AVStream& stream) {
  packet.stream_index = stream.index;
  av_packet_rescale_ts(&packet, time_base, stream.time_base);
  Check(av_interleaved_write_frame(output_.get(), &packet));
}

void Container::End() {
  // Moving the index to the front rewrites the whole file, which plays without that too.
  if (stop_.stop_requested() && avio_tell(output_->pb) > kQuicklyRewrittenBytes)
    av_opt_set(output_->priv_data, "movflags", "-faststart", 0);
  Check(av_write_trailer(output_.get()));
  if (!pipe_) Check(avio_closep(&output_->pb));
}

void Container::Commit() {
  if (staged_) staged_->Commit();
}

}  // namespace facetally
