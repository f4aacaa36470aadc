#include "media/output/video_writer.h"

extern "C" {
#include <libavutil/imgutils.h>
}

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "media/output/sound_track.h"
#include "media/output/video_track.h"

namespace facetally {
namespace {

cv::Mat FittedInto(const cv::Mat& bgr, cv::Size size) {
  if (bgr.size() == size) return bgr;
  cv::Mat fitted;
  if (EvenSize(bgr.size()) == size) {
    cv::copyMakeBorder(bgr, fitted, 0, bgr.rows % 2, 0, bgr.cols % 2, cv::BORDER_REPLICATE);
    return fitted;
  }
  const double scale = std::min(1.0 * size.width / bgr.cols, 1.0 * size.height / bgr.rows);
  const cv::Matx23d place(scale, 0, (size.width - scale * bgr.cols) / 2,  //
                          0, scale, (size.height - scale * bgr.rows) / 2);
  cv::warpAffine(bgr, fitted, place, size);
  return fitted;
}

// Without pixels, and coded as cv::cvtColor does it.
ffmpeg::FramePtr FrameOfSize(cv::Size size) {
  ffmpeg::FramePtr frame(av_frame_alloc());
  frame->format = AV_PIX_FMT_YUV420P;
  frame->width = size.width;
  frame->height = size.height;
  frame->colorspace = AVCOL_SPC_SMPTE170M;
  frame->color_range = AVCOL_RANGE_MPEG;
  return frame;
}

}  // namespace

bool MisnamesVideo(const std::string& file) {
  return std::filesystem::path(file).has_extension() && !IsPipe(file) &&
         av_match_ext(file.c_str(), "mp4,m4v,mkv,mov,ts") == 0;
}

struct VideoWriter::State {
  State(const std::string& file, cv::Size size, double fps, bool endless,
        const std::stop_token& stop)
      : output(file, stop), video(output, *FrameOfSize(EvenSize(size)), fps, endless) {}

  Container output;
  VideoTrack video;
  std::optional<SoundTrack> sound;
};

VideoWriter::VideoWriter(const std::string& file, cv::Size size, const SourceInfo& source,
                         const std::stop_token& stop) {
  const bool endless = source.live || source.duration_s == 0;
  state_ = std::make_unique<State>(file, size, source.fps, endless, stop);
  if (source.has_sound) state_->sound.emplace(state_->output);
  state_->output.Begin(endless);
}

VideoWriter::~VideoWriter() = default;

void VideoWriter::Write(const cv::Mat& bgr, double time_s) {
  const cv::Size size(state_->video.format().width, state_->video.format().height);
  cv::Mat yuv;
  cv::cvtColor(FittedInto(bgr, size), yuv, cv::COLOR_BGR2YUV_I420);
  const ffmpeg::FramePtr frame = FrameOfSize(size);
  av_image_fill_arrays(frame->data, frame->linesize, yuv.data, AV_PIX_FMT_YUV420P, size.width,
                       size.height, 1);
  state_->video.Add(*frame, time_s);
}

void VideoWriter::Write(std::span<const Sound> sound) {
  State& s = *state_;
  if (!s.sound) return;
  for (const Sound& packet : sound) s.sound->Add(packet, s.video.time_s());
}

void VideoWriter::End() {
  State& s = *state_;
  s.video.Finish();
  if (s.sound) s.sound->Finish();
  s.output.End();
}

void VideoWriter::Commit() { state_->output.Commit(); }

}  // namespace facetally
