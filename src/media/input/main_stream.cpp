#include "media/input/main_stream.h"

#include <span>

#include "media/input/demuxer.h"

namespace facetally {
namespace {

// Neither cover art, nor one of the codecs that draw a text file as a terminal would.
bool IsFootage(const AVStream* stream) {
  const AVCodecID codec = stream->codecpar->codec_id;
  return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
         (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0 && codec != AV_CODEC_ID_ANSI &&
         codec != AV_CODEC_ID_BINTEXT && codec != AV_CODEC_ID_XBIN && codec != AV_CODEC_ID_IDF;
}

bool CanDecode(const AVStream* stream) {
  return avcodec_find_decoder(stream->codecpar->codec_id) != nullptr;
}

auto Rank(const AVStream* stream) {
  return std::tuple(CanDecode(stream), stream->nb_frames != 1,
                    std::int64_t{stream->codecpar->width} * stream->codecpar->height,
                    (stream->disposition & AV_DISPOSITION_DEFAULT) != 0, -stream->index);
}

}  // namespace

MainStream ChooseMainStream(AVFormatContext& input, const std::string& name) {
  std::vector<AVStream*> videos;
  std::ranges::copy_if(std::span(input.streams, input.nb_streams), std::back_inserter(videos),
                       IsFootage);
  if (videos.empty() && av_find_best_stream(&input, AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0) >= 0)
    throw BadInput("{} has only sound; give a video or a photo", name);
  if (videos.empty()) throw NoVideo(name);
  const auto main = std::ranges::max_element(videos, {}, Rank);
  if (!CanDecode(*main))
    throw BadInput("{} is in a codec that this FFmpeg cannot decode; convert it to H.264", name);
  // A playlist's renditions all show the same.
  const std::string_view format = input.iformat->name;
  if (videos.size() == 1 || format == "hls" || format == "dash") return {*main, ""};
  return {*main, fmt::format("{} has {} video tracks, and only number {} was read; `ffmpeg -i FILE "
                             "-map 0:v:{} -c copy OUT.mkv` copies out another",
                             name, videos.size(), main - videos.begin() + 1,
                             main == videos.begin() ? 1 : 0)};
}

}  // namespace facetally
