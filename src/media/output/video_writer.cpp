#include "media/output/video_writer.h"

extern "C" {
#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
}

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "media/output/pipe_output.h"
#include "media/output/sound_track.h"
#include "util/error.h"
#include "util/text.h"

namespace facetally {
namespace {

constexpr AVRational kTick{1, 90000};
constexpr double kKeyFrameS = 2;
constexpr std::int64_t kQuicklyRewrittenBytes = 100'000'000;

const char* ContainerFor(const std::string& name) {
  const std::string file = Lower(name);
  if (file.ends_with(".mkv")) return "matroska";
  if (file.ends_with(".mov")) return "mov";
  return file.ends_with(".ts") ? "mpegts" : "mp4";
}

cv::Size Even(cv::Size size) { return {(size.width + 1) / 2 * 2, (size.height + 1) / 2 * 2}; }

cv::Mat FittedInto(const cv::Mat& bgr, cv::Size size) {
  if (bgr.size() == size) return bgr;
  cv::Mat fitted;
  if (Even(bgr.size()) == size) {
    cv::copyMakeBorder(bgr, fitted, 0, bgr.rows % 2, 0, bgr.cols % 2, cv::BORDER_REPLICATE);
    return fitted;
  }
  const double scale = std::min(1.0 * size.width / bgr.cols, 1.0 * size.height / bgr.rows);
  const cv::Matx23d place(scale, 0, (size.width - scale * bgr.cols) / 2,  //
                          0, scale, (size.height - scale * bgr.rows) / 2);
  cv::warpAffine(bgr, fitted, place, size);
  return fitted;
}

Encoder H264Encoder(AVFormatContext& output, cv::Size size, double fps, bool endless,
                    const Encoder::Checker& check) {
  const AVCodec* codec = avcodec_find_encoder(AV_CODEC_ID_H264);
  if (codec == nullptr) throw BadInput("this FFmpeg cannot write H.264; install one with libx264");
  ffmpeg::Codec context(avcodec_alloc_context3(codec));
  context->width = size.width;
  context->height = size.height;
  context->pix_fmt = AV_PIX_FMT_YUV420P;
  context->colorspace = AVCOL_SPC_SMPTE170M;  // What cv::cvtColor produces.
  context->color_range = AVCOL_RANGE_MPEG;
  context->time_base = kTick;
  context->framerate = av_d2q(fps, 100000);
  context->max_b_frames = 0;
  context->thread_count = 0;
  ffmpeg::Options settings;
  settings.Set("preset", "veryfast");
  settings.Set("crf", "20");
  if (endless) {
    context->gop_size = cvCeil(kKeyFrameS * fps);
    settings.Set("tune", "zerolatency");  // Frames held back would be lost in a crash.
  }
  return {output, std::move(context), settings, check};
}

ffmpeg::Output NewOutput(const std::string& file, const std::string& path,
                         const Encoder::Checker& check) {
  AVFormatContext* output = nullptr;
  check(avformat_alloc_output_context2(&output, nullptr, ContainerFor(file),
                                       ("file:" + path).c_str()));
  ffmpeg::KeepQuiet(*output);
  return ffmpeg::Output(output);
}

}  // namespace

bool MisnamesVideo(const std::string& file) {
  return std::filesystem::path(file).has_extension() && !IsPipe(file) &&
         av_match_ext(file.c_str(), "mp4,m4v,mkv,mov,ts") == 0;
}

struct VideoWriter::State {
  State(const std::string& file, cv::Size size, double fps, bool endless)
      : staged(IsPipe(file) ? nullptr : std::make_unique<StagedFile>(file)),
        check([this, name = file == "-" ? "standard output" : file](int status) {
          if (status >= 0) return;
          if (pipe) pipe->Rethrow();
          throw MakeError(ErrorKind::kCannotWrite, "cannot write {}: {}; choose another place",
                          name, ffmpeg::ErrorText(status));
        }),
        output(NewOutput(file, staged ? staged->path().string() : file, check)),
        video(H264Encoder(*output, Even(size), fps, endless, check)) {}

  std::stop_token stop;
  std::optional<PipeOutput> pipe;
  std::unique_ptr<StagedFile> staged;
  Encoder::Checker check;
  ffmpeg::Output output;
  Encoder video;
  std::optional<SoundTrack> sound;
  std::int64_t last_pts = -1;
};

VideoWriter::VideoWriter(const std::string& file, cv::Size size, const SourceInfo& source,
                         const std::stop_token& stop) {
  const bool endless = source.live || source.duration_s == 0;
  state_ = std::make_unique<State>(file, size, source.fps, endless);
  AVFormatContext& output = *state_->output;
  if (source.has_sound) state_->sound.emplace(output, state_->check);

  state_->stop = stop;
  if (IsPipe(file)) {
    output.pb = state_->pipe.emplace(file, stop).context();
    output.flags |= AVFMT_FLAG_CUSTOM_IO;
  } else {
    state_->check(avio_open(&output.pb, output.url, AVIO_FLAG_WRITE));
  }
  ffmpeg::Options settings;
  if (endless || output.pb->seekable == 0) {
    settings.Set("movflags", "empty_moov+default_base_moof+delay_moov");
    settings.Set("frag_duration", "1000000");
    settings.Set("cluster_time_limit", "1000");
    settings.Set("flush_packets", "1");
    settings.Set("max_interleave_delta", "500000");
  } else {
    settings.Set("movflags", "faststart");
  }
  state_->check(avformat_write_header(&output, settings.get()));
}

VideoWriter::~VideoWriter() = default;

void VideoWriter::Write(const cv::Mat& bgr, double time_s) {
  State& s = *state_;
  const AVCodecContext& format = s.video.context();
  cv::Mat yuv;
  cv::cvtColor(FittedInto(bgr, {format.width, format.height}), yuv, cv::COLOR_BGR2YUV_I420);
  const ffmpeg::FramePtr frame(av_frame_alloc());
  frame->format = format.pix_fmt;
  frame->width = format.width;
  frame->height = format.height;
  av_image_fill_arrays(frame->data, frame->linesize, yuv.data, format.pix_fmt, frame->width,
                       frame->height, 1);
  s.last_pts = std::max<std::int64_t>(s.last_pts + 1, std::llround(time_s * kTick.den));
  frame->pts = s.last_pts;
  s.video.Encode(frame.get());
}

void VideoWriter::Write(std::span<const Sound> sound) {
  State& s = *state_;
  if (!s.sound) return;
  for (const Sound& packet : sound)
    s.sound->Add(packet, static_cast<double>(s.last_pts) / kTick.den);
}

void VideoWriter::End() {
  State& s = *state_;
  s.video.Encode(nullptr);
  if (s.sound) s.sound->Finish();
  // Moving the index to the front rewrites the whole file, which plays without that too.
  if (s.stop.stop_requested() && avio_tell(s.output->pb) > kQuicklyRewrittenBytes)
    av_opt_set(s.output->priv_data, "movflags", "-faststart", 0);
  s.check(av_write_trailer(s.output.get()));
  if (!s.pipe) s.check(avio_closep(&s.output->pb));
}

void VideoWriter::Commit() {
  if (state_->staged) state_->staged->Commit();
}

}  // namespace facetally
