#include "media/output/clip_copy.h"

extern "C" {
#include <libavutil/pixdesc.h>
}

#include "media/input/video_reader.h"
#include "media/output/side_tracks.h"
#include "media/output/video_track.h"
#include "media/side_data.h"

namespace facetally {
namespace {

// What a player needs. Other side data can hold a date or a place.
constexpr auto kDisplayData = std::to_array<std::pair<AVPacketSideDataType, AVFrameSideDataType>>(
    {{AV_PKT_DATA_SPHERICAL, AV_FRAME_DATA_SPHERICAL},
     {AV_PKT_DATA_STEREO3D, AV_FRAME_DATA_STEREO3D},
     {AV_PKT_DATA_MASTERING_DISPLAY_METADATA, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA},
     {AV_PKT_DATA_CONTENT_LIGHT_LEVEL, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL},
     {AV_PKT_DATA_ICC_PROFILE, AV_FRAME_DATA_ICC_PROFILE}});

std::span<const std::uint8_t> SideDataOf(const AVFrame& frame, AVFrameSideDataType type) {
  const AVFrameSideData* side = av_frame_get_side_data(&frame, type);
  if (side == nullptr) return {};
  return {side->data, side->size};
}

// With pixels of its own, which the decoder no longer needs, and no side data but closed captions.
ffmpeg::FramePtr OwnCopy(const AVFrame& frame) {
  ffmpeg::FramePtr copy(av_frame_alloc());
  const bool jpeg = frame.format == AV_PIX_FMT_YUVJ420P;
  copy->format = frame.format;
  copy->width = frame.width;
  copy->height = frame.height;
  if (av_frame_get_buffer(copy.get(), 0) < 0 || av_frame_copy(copy.get(), &frame) < 0)
    throw std::bad_alloc();
  if (jpeg) copy->format = AV_PIX_FMT_YUV420P;
  copy->color_range = jpeg ? AVCOL_RANGE_JPEG : frame.color_range;
  copy->colorspace = frame.colorspace;
  copy->color_primaries = frame.color_primaries;
  copy->color_trc = frame.color_trc;
  copy->chroma_location = frame.chroma_location;
  if (const auto captions = SideDataOf(frame, AV_FRAME_DATA_A53_CC); !captions.empty()) {
    std::ranges::copy(
        captions, av_frame_new_side_data(copy.get(), AV_FRAME_DATA_A53_CC, captions.size())->data);
  }
  return copy;
}

std::array<Plane, 3> PlanesOf(const AVFrame& frame) {
  const bool deep = frame.format != AV_PIX_FMT_YUV420P;
  const auto plane = [&](int i, int black) {
    const int per_pixel = i == 0 ? 1 : 2;
    return Plane{cv::Mat((frame.height + per_pixel - 1) / per_pixel,
                         (frame.width + per_pixel - 1) / per_pixel, deep ? CV_16U : CV_8U,
                         frame.data[i], frame.linesize[i]),
                 deep ? 4 * black : black};
  };
  return {plane(0, frame.color_range == AVCOL_RANGE_JPEG ? 0 : 16), plane(1, 128), plane(2, 128)};
}

// As the video track needs it. A frame of another size is fitted in, with black bars.
ffmpeg::FramePtr FittedTo(ffmpeg::FramePtr frame, const AVCodecContext& format) {
  const cv::Size size(format.width, format.height);
  const bool full_range = format.color_range == AVCOL_RANGE_JPEG;
  if (cv::Size(frame->width, frame->height) == size && frame->format == format.pix_fmt &&
      (frame->color_range == AVCOL_RANGE_JPEG) == full_range)
    return frame;
  const bool only_odd = EvenSize({frame->width, frame->height}) == size;
  FilterChain chain(
      *frame,
      fmt::format("scale={0}:{1}:out_range={2}{3},format={4},pad={0}:{1}:-1:-1", size.width,
                  size.height, full_range ? "pc" : "tv",
                  only_odd ? "" : ":force_original_aspect_ratio=decrease:force_divisible_by=2",
                  av_get_pix_fmt_name(format.pix_fmt)));
  chain.Push(std::move(frame));
  return chain.Pull();
}

// A frame that has the copy's size and colours.
ffmpeg::FramePtr FormatOfCopy(const AVFrame& first, const AVPixFmtDescriptor* stored) {
  ffmpeg::FramePtr like = OwnCopy(first);
  const cv::Size size = EvenSize({first.width, first.height});
  like->width = size.width;
  like->height = size.height;
  if (stored != nullptr && (stored->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0)
    like->colorspace = AVCOL_SPC_SMPTE170M;  // As UprightFilter has converted it.
  return like;
}

void NotePictureLosses(const AVStream& video, const AVPixFmtDescriptor* stored,
                       const AVFrame& first, const NoteLoss& note) {
  const int depth = first.format == AV_PIX_FMT_YUV420P10 ? 10 : 8;
  if (stored != nullptr &&
      (stored->comp[0].depth > depth || stored->nb_components == 4 ||
       (stored->nb_components == 3 && stored->log2_chroma_w + stored->log2_chroma_h < 2)))
    note(
        fmt::format("its pixels were reduced from {} to opaque {}-bit 4:2:0", stored->name, depth));
  if (!ffmpeg::SideData(video, AV_PKT_DATA_DOVI_CONF).empty() ||
      !SideDataOf(first, AV_FRAME_DATA_DYNAMIC_HDR_PLUS).empty())
    note("its Dolby Vision or HDR10+ data was left out, so it is plain HDR");
}

void NoteExtras(const AVFormatContext& input, const NoteLoss& note) {
  if (input.nb_chapters > 0) note("its chapters were left out, since their titles may be private");
  const auto is_attached = [](const AVStream* stream) {
    return stream->codecpar->codec_type == AVMEDIA_TYPE_ATTACHMENT ||
           (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
  };
  if (std::ranges::any_of(std::span(input.streams, input.nb_streams), is_attached))
    note("its cover picture or attached files were left out, since they may show faces");
}

}  // namespace

std::vector<std::string> CopyClip(const std::string& input, const std::string& output,
                                  const SourceOptions& options, const PaintFrame& paint,
                                  const Monitor& monitor) {
  std::vector<std::string> losses;
  const NoteLoss note = [&](const std::string& loss) {
    losses.push_back(fmt::format("{}: {}", input, loss));
  };
  VideoReader reader(input, options, monitor.stop, /*for_copy=*/true);
  std::optional<VideoReader::UprightFrame> next = reader.ReadUpright();
  monitor.ThrowIfStopped();
  if (!next) throw BadInput("{} has no frames", input);

  const SourceInfo info = reader.info();
  const AVPixFmtDescriptor* stored =
      av_pix_fmt_desc_get(static_cast<AVPixelFormat>(reader.stream().codecpar->format));
  Container container(output, monitor.stop);
  VideoTrack video(container, *FormatOfCopy(*next->frame, stored), info.fps, /*endless=*/false);
  for (const auto& [of_stream, of_frame] : kDisplayData) {
    const auto data = ffmpeg::SideData(reader.stream(), of_stream);
    ffmpeg::SetSideData(video.stream(), of_stream,
                        data.empty() ? SideDataOf(*next->frame, of_frame) : data);
  }
  video.stream().disposition = AV_DISPOSITION_DEFAULT;
  NotePictureLosses(reader.stream(), stored, *next->frame, note);
  SideTracks side_tracks(reader.input(), container, note);
  NoteExtras(reader.input(), note);
  container.Begin(/*in_pieces=*/false);

  const Progress progress = monitor.Stage("Writing");
  while (next) {
    const VideoReader::UprightFrame now = std::move(*next);
    next = reader.ReadUpright();
    const double time_s = now.moment.time_s;
    ffmpeg::FramePtr frame = OwnCopy(*now.frame);
    paint(PlanesOf(*frame), {time_s, next ? next->moment.time_s : time_s + 1 / info.fps});
    side_tracks.Add(now.sound);
    video.Add(*FittedTo(std::move(frame), video.format()), time_s);
    progress(time_s, info.duration_s);
  }
  monitor.ThrowIfStopped();
  side_tracks.Add(reader.last_sound());
  video.Finish();
  side_tracks.Finish();
  container.End();
  container.Commit();
  if (std::optional<std::string> damage = WhatWasNotRead(reader)) losses.push_back(*damage);
  return losses;
}

}  // namespace facetally
