#include "media/input/photo.h"

extern "C" {
#include <libavutil/pixdesc.h>
}
#include <libheif/heif.h>

#include <filesystem>
#include <fstream>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/limits.h"
#include "media/ffmpeg_log.h"
#include "media/filter_chain.h"
#include "media/input/source_name.h"

namespace facetally {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::size_t offset;
  std::string_view bytes;
  AVCodecID codec;  // None for HEIF.
};

// FFmpeg's own probe goes by the name for some of these, and gives up on the JPEGs of phones that
// append a second picture or a clip.
constexpr auto kSignatures = std::to_array<Signature>({{0, "\xFF\xD8\xFF", AV_CODEC_ID_MJPEG},
                                                       {0, "\x89PNG", AV_CODEC_ID_PNG},
                                                       {8, "WEBP", AV_CODEC_ID_WEBP},
                                                       {0, "II*\0"sv, AV_CODEC_ID_TIFF},
                                                       {0, "MM\0*"sv, AV_CODEC_ID_TIFF},
                                                       {0, "BM", AV_CODEC_ID_BMP},
                                                       {4, "jP  ", AV_CODEC_ID_JPEG2000},
                                                       {0, "P2", AV_CODEC_ID_PGM},
                                                       {0, "P5", AV_CODEC_ID_PGM},
                                                       {0, "P3", AV_CODEC_ID_PPM},
                                                       {0, "P6", AV_CODEC_ID_PPM},
                                                       {4, "ftyphei", AV_CODEC_ID_NONE},
                                                       {4, "ftypmif1", AV_CODEC_ID_NONE},
                                                       {4, "ftypavif", AV_CODEC_ID_NONE}});

const Signature* SignatureOf(const std::string& file) {
  std::string head(16, '\0');
  std::ifstream(file, std::ios::binary).read(head.data(), std::ssize(head));
  for (const Signature& signature : kSignatures) {
    if (head.substr(signature.offset).starts_with(signature.bytes)) return &signature;
  }
  return nullptr;
}

Error Damaged(const std::string& file) {
  return BadInput(
      "the photo {} is damaged, cut short or of a rare kind; save it again as JPEG or PNG", file);
}

Error PhotoTooLarge(const std::string& file) {
  return BadInput("the photo {} is over the limit of {} megapixels or {} MB; save a smaller copy",
                  file, kMaxPhotoPixels / 1'000'000, kMaxPhotoBytes / 1'000'000);
}

// From RGB or RGBA rows that somebody else owns.
cv::Mat OnWhite(const cv::Mat& pixels) {
  cv::Mat bgr;
  cv::cvtColor(pixels, bgr, cv::COLOR_RGB2BGR);
  if (pixels.channels() == 3) return bgr;
  cv::Mat alpha;
  cv::extractChannel(pixels, alpha, 3);
  cv::cvtColor(alpha, alpha, cv::COLOR_GRAY2BGR);
  cv::multiply(~bgr, alpha, bgr, 1.0 / 255);
  return ~bgr;
}

template <typename T, typename Free>
auto Owned(T* handle, Free free) {
  return std::unique_ptr<T, Free>(handle, free);
}

cv::Mat ReadHeif(const std::string& file) {
  const auto check = [&](const heif_error& error) {
    if (error.subcode == heif_suberror_Security_limit_exceeded) throw PhotoTooLarge(file);
    if (error.code != heif_error_Ok) throw Damaged(file);
  };
  const auto context = Owned(heif_context_alloc(), heif_context_free);
  check(heif_context_read_from_file(context.get(), file.c_str(), nullptr));
  heif_image_handle* primary = nullptr;
  check(heif_context_get_primary_image_handle(context.get(), &primary));
  const auto handle = Owned(primary, heif_image_handle_release);
  if (std::int64_t{heif_image_handle_get_width(primary)} * heif_image_handle_get_height(primary) >
      kMaxPhotoPixels) {
    throw PhotoTooLarge(file);
  }
  heif_image* decoded = nullptr;
  check(heif_decode_image(primary, &decoded, heif_colorspace_RGB, heif_chroma_interleaved_RGBA,
                          nullptr));
  const auto image = Owned(decoded, heif_image_release);
  int step = 0;
  std::uint8_t* rows = heif_image_get_plane(decoded, heif_channel_interleaved, &step);
  return OnWhite({heif_image_get_height(decoded, heif_channel_interleaved),
                  heif_image_get_width(decoded, heif_channel_interleaved), CV_8UC4, rows,
                  static_cast<std::size_t>(step)});
}

ffmpeg::Packet Load(const std::string& file) {
  ffmpeg::Packet packet(av_packet_alloc());
  if (av_new_packet(packet.get(), static_cast<int>(std::filesystem::file_size(file))) < 0)
    throw PhotoTooLarge(file);
  std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(packet->data), packet->size);
  return packet;
}

// Null if it cannot be decoded.
ffmpeg::FramePtr Decode(const std::string& file, const ffmpeg::Packet& packet, AVCodecID codec) {
  ffmpeg::RefusedASize();
  const ffmpeg::Codec decoder(avcodec_alloc_context3(avcodec_find_decoder(codec)));
  decoder->max_pixels = kMaxPhotoPixels;
  ffmpeg::KeepQuiet(*decoder);
  // Only this decoder carries on past the end of its data. A JPEG that ends properly is forgiven
  // the small faults that some cameras make.
  const std::string_view bytes(reinterpret_cast<const char*>(packet->data), packet->size);
  if (codec == AV_CODEC_ID_MJPEG && !bytes.ends_with("\xFF\xD9"))
    decoder->err_recognition = AV_EF_EXPLODE;
  ffmpeg::FramePtr frame(av_frame_alloc());
  int status = avcodec_open2(decoder.get(), nullptr, nullptr);
  if (status >= 0) status = avcodec_send_packet(decoder.get(), packet.get());
  if (status >= 0) status = avcodec_receive_frame(decoder.get(), frame.get());
  if (ffmpeg::RefusedASize() && status < 0) throw PhotoTooLarge(file);
  return status < 0 ? nullptr : std::move(frame);
}

cv::Mat ReadWithFfmpeg(const std::string& file, AVCodecID codec) {
  ffmpeg::FramePtr frame = Decode(file, Load(file), codec);
  if (!frame) throw Damaged(file);
  const auto flags = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame->format))->flags;
  const bool alpha = (flags & (AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_PAL)) != 0;
  const char* format = alpha ? "rgba" : "rgb24";
  // The last copy lays out the rows forwards, which vflip does not.
  FilterChain chain(*frame,
                    fmt::format("scale=flags=bicubic+accurate_rnd+full_chroma_int,format={},{}copy",
                                format, TurnFilters(*frame).value_or("")));
  chain.Push(std::move(frame));
  frame = chain.Pull();
  if (!frame) throw Damaged(file);
  return OnWhite({frame->height, frame->width, alpha ? CV_8UC4 : CV_8UC3, frame->data[0],
                  static_cast<std::size_t>(frame->linesize[0])});
}

// FFmpeg makes a blank picture of a TIFF that is compressed as JPEG, so it only checks the size.
cv::Mat ReadTiff(const std::string& file) {
  const ffmpeg::Packet packet = Load(file);
  Decode(file, packet, AV_CODEC_ID_TIFF);
  try {
    // OpenCV 5's imread fails on one that lies on its side.
    cv::Mat bgr = cv::imdecode(cv::Mat(1, packet->size, CV_8U, packet->data), cv::IMREAD_COLOR);
    if (!bgr.empty()) return bgr;
  } catch (const cv::Exception&) {
    throw PhotoTooLarge(file);
  }
  throw Damaged(file);
}

}  // namespace

bool IsPhoto(const std::string& source) {
  // Raw MJPEG starts as a photo does.
  if (av_match_ext(source.c_str(), "mjpeg,mjpg") != 0) return false;
  std::error_code ignored;
  return KindOf(source) == SourceKind::kFile && std::filesystem::is_regular_file(source, ignored) &&
         SignatureOf(source) != nullptr;
}

Picture ReadPhoto(const std::string& file) {
  RequireReadableFile(file);
  const Signature* signature = SignatureOf(file);
  if (signature == nullptr) throw Damaged(file);
  if (std::filesystem::file_size(file) > kMaxPhotoBytes) throw PhotoTooLarge(file);
  if (signature->codec == AV_CODEC_ID_TIFF) return Picture(ReadTiff(file));
  return Picture(signature->codec == AV_CODEC_ID_NONE ? ReadHeif(file)
                                                      : ReadWithFfmpeg(file, signature->codec));
}

}  // namespace facetally
