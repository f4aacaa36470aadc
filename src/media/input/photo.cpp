#include "media/input/photo.h"

extern "C" {
#include <libavutil/intreadwrite.h>
#include <libavutil/pixdesc.h>
}

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <string_view>

#include "media/ffmpeg_log.h"
#include "media/filter_chain.h"
#include "media/input/source_name.h"
#include "util/fingerprint.h"
#include "util/text.h"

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
constexpr auto kSignatures =
    std::to_array<Signature>({{0, "\xFF\xD8\xFF", AV_CODEC_ID_MJPEG},
                              {0, "\x89PNG", AV_CODEC_ID_PNG},
                              {8, "WEBP", AV_CODEC_ID_WEBP},
                              {0, "II*\0"sv, AV_CODEC_ID_TIFF},
                              {0, "MM\0*"sv, AV_CODEC_ID_TIFF},
                              {0, "II+\0"sv, AV_CODEC_ID_TIFF},
                              {0, "MM\0+"sv, AV_CODEC_ID_TIFF},
                              {0, "BM", AV_CODEC_ID_BMP},
                              {0, "\xFF\x4F\xFF\x51", AV_CODEC_ID_JPEG2000},
                              {0, "P1", AV_CODEC_ID_PBM},
                              {0, "P4", AV_CODEC_ID_PBM},
                              {0, "P7", AV_CODEC_ID_PAM},
                              {4, "jP  ", AV_CODEC_ID_JPEG2000},
                              {0, "P2", AV_CODEC_ID_PGM},
                              {0, "P5", AV_CODEC_ID_PGM},
                              {0, "P3", AV_CODEC_ID_PPM},
                              {0, "P6", AV_CODEC_ID_PPM},
                              {4, "ftyphei", AV_CODEC_ID_NONE},
                              {4, "ftypmif1", AV_CODEC_ID_NONE},
                              {4, "ftypavif", AV_CODEC_ID_NONE}});

const Signature* SignatureOf(const std::string& file) {
  const std::string head = HeadOf(file, 16);
  for (const Signature& signature : kSignatures) {
    if (head.substr(signature.offset).starts_with(signature.bytes)) return &signature;
  }
  return nullptr;
}

ffmpeg::Packet Load(const std::string& file) {
  ffmpeg::Packet packet(av_packet_alloc());
  if (av_new_packet(packet.get(), static_cast<int>(std::filesystem::file_size(file))) < 0)
    throw PhotoTooLarge(file);
  std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(packet->data), packet->size);
  return packet;
}

std::string_view BytesOf(const ffmpeg::Packet& packet) {
  return {reinterpret_cast<const char*>(packet->data), static_cast<std::size_t>(packet->size)};
}

// Null if it cannot be decoded.
ffmpeg::FramePtr Decode(const std::string& file, const ffmpeg::Packet& packet, AVCodecID codec) {
  ffmpeg::RefusedASize();
  const ffmpeg::Codec decoder(avcodec_alloc_context3(avcodec_find_decoder(codec)));
  decoder->max_pixels = kMaxPhotoPixels;
  ffmpeg::KeepQuiet(*decoder);
  // Only this decoder carries on past the end of its data. A JPEG that ends properly is forgiven
  // the small faults that some cameras make.
  if (codec == AV_CODEC_ID_MJPEG && !BytesOf(packet).ends_with("\xFF\xD9"))
    decoder->err_recognition = AV_EF_EXPLODE;
  ffmpeg::FramePtr frame(av_frame_alloc());
  int status = avcodec_open2(decoder.get(), nullptr, nullptr);
  if (status >= 0) status = avcodec_send_packet(decoder.get(), packet.get());
  if (status >= 0) status = avcodec_receive_frame(decoder.get(), frame.get());
  if (ffmpeg::RefusedASize() && status < 0) throw PhotoTooLarge(file);
  return status < 0 ? nullptr : std::move(frame);
}

// FFmpeg has no arithmetic coding, which libjpeg has.
std::optional<Photo> ReadArithmeticJpeg(const ffmpeg::Packet& packet) {
  const std::string_view bytes = BytesOf(packet);
  for (const std::string_view start : {"\xFF\xC9\0"sv, "\xFF\xCA\0"sv}) {
    const std::size_t at = bytes.rfind(start);
    if (at == std::string_view::npos || at + 9 > bytes.size() || !bytes.ends_with("\xFF\xD9"))
      continue;
    if (std::int64_t{AV_RB16(packet->data + at + 5)} * AV_RB16(packet->data + at + 7) >
        kMaxPhotoPixels)
      continue;
    const cv::Mat bgr =
        cv::imdecode(cv::Mat(1, packet->size, CV_8U, packet->data), cv::IMREAD_COLOR);
    if (!bgr.empty()) return Photo{Picture(bgr)};
  }
  return std::nullopt;
}

// FFmpeg skips the frames of an animated WebP. This makes it a still of its first, and returns how
// many it had.
int KeepFirstWebpFrame(const ffmpeg::Packet& packet) {
  constexpr std::size_t kFileHead = 12;
  constexpr std::size_t kChunkHead = 8;
  constexpr std::size_t kFrameHead = 16;
  const std::string_view bytes = BytesOf(packet);
  std::string first;
  int frames = 0;
  for (std::size_t at = kFileHead, size = 0; at + kChunkHead + kFrameHead < bytes.size();
       at += kChunkHead + size + size % 2) {
    size = AV_RL32(packet->data + at + 4);
    if (bytes.substr(at, 4) == "ANMF" && frames++ == 0)
      first = bytes.substr(at + kChunkHead + kFrameHead, size - kFrameHead);
  }
  if (frames == 0) return 1;
  std::ranges::copy(first, packet->data + kFileHead);
  av_shrink_packet(packet.get(), static_cast<int>(kFileHead + first.size()));
  AV_WL32(packet->data + 4, packet->size - kChunkHead);
  return frames;
}

// The frames that an animated PNG announces, before its first picture.
int CountPngFrames(const ffmpeg::Packet& packet) {
  const std::string_view head = BytesOf(packet).substr(0, BytesOf(packet).find("IDAT"));
  const std::size_t at = head.find(
      "\0\0\0\x08"
      "acTL"sv);
  return at == std::string_view::npos ? 1 : static_cast<int>(AV_RB32(packet->data + at + 8));
}

Photo ReadWithFfmpeg(const std::string& file, AVCodecID codec) {
  const ffmpeg::Packet packet = Load(file);
  int pictures = codec == AV_CODEC_ID_PNG ? CountPngFrames(packet) : 1;
  if (codec == AV_CODEC_ID_WEBP) pictures = KeepFirstWebpFrame(packet);
  ffmpeg::TakeRemarks();
  ffmpeg::FramePtr frame = Decode(file, packet, codec);
  if (!frame) {
    if (std::optional<Photo> photo =
            codec == AV_CODEC_ID_MJPEG ? ReadArithmeticJpeg(packet) : std::nullopt)
      return *photo;
    throw DamagedPhoto(file, OneLine(ffmpeg::TakeRemarks().last_error));
  }
  const AVPixFmtDescriptor& stored =
      *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame->format));
  const bool alpha = (stored.flags & (AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_PAL)) != 0;
  const char* format = alpha ? "rgba" : "rgb24";
  // FFmpeg 5 follows the orientation only of a JPEG.
  const std::optional<std::string> turn = TurnFilters(*frame);
  // The last copy lays out the rows forwards, which vflip does not.
  FilterChain chain(*frame,
                    fmt::format("scale=flags=bicubic+accurate_rnd+full_chroma_int,format={},{}copy",
                                format, turn ? *turn : TurnFilters(OrientationOf(file))));
  chain.Push(std::move(frame));
  frame = chain.Pull();
  if (!frame) throw DamagedPhoto(file);
  return OnWhite({frame->height, frame->width, alpha ? CV_8UC4 : CV_8UC3, frame->data[0],
                  static_cast<std::size_t>(frame->linesize[0])},
                 stored.comp[0].depth > 8, OtherPictures(file, pictures, "the first"));
}

}  // namespace

Photo OnWhite(const cv::Mat& pixels, bool deep, std::optional<std::string> left_out) {
  cv::Mat bgr;
  cv::cvtColor(pixels, bgr, cv::COLOR_RGB2BGR);
  if (pixels.channels() == 3) return {Picture(bgr), std::move(left_out), false, deep};
  cv::Mat alpha;
  cv::extractChannel(pixels, alpha, 3);
  const bool transparent = cv::countNonZero(alpha < 255) > 0;
  cv::cvtColor(alpha, alpha, cv::COLOR_GRAY2BGR);
  cv::multiply(~bgr, alpha, bgr, 1.0 / 255);
  return {Picture(~bgr), std::move(left_out), transparent, deep};
}

bool IsPhoto(const std::string& source) {
  // Raw MJPEG starts as a photo does.
  if (av_match_ext(source.c_str(), "mjpeg,mjpg") != 0) return false;
  std::error_code ignored;
  return KindOf(source) == SourceKind::kFile && std::filesystem::is_regular_file(source, ignored) &&
         SignatureOf(source) != nullptr;
}

Photo ReadPhoto(const std::string& file) {
  RequireReadableFile(file);
  const Signature* signature = SignatureOf(file);
  if (signature == nullptr) throw DamagedPhoto(file);
  if (std::filesystem::file_size(file) > kMaxPhotoBytes) throw PhotoTooLarge(file);
  if (signature->codec == AV_CODEC_ID_TIFF) return ReadTiff(file);
  return signature->codec == AV_CODEC_ID_NONE ? ReadHeif(file)
                                              : ReadWithFfmpeg(file, signature->codec);
}

Photo DecodePhoto(std::string_view contents, const std::string& name) {
  if (contents.size() > kMaxPhotoBytes) throw PhotoTooLarge(name);
  const std::unique_ptr<FILE, int (*)(FILE*)> memory(
      fdopen(memfd_create("photo", MFD_CLOEXEC), "w"), std::fclose);
  if (!memory ||
      std::fwrite(contents.data(), 1, contents.size(), memory.get()) != contents.size() ||
      std::fflush(memory.get()) != 0)
    throw BadInput("there is no memory left to read {}", name);
  const std::string file = fmt::format("/proc/self/fd/{}", fileno(memory.get()));
  try {
    Photo photo = ReadPhoto(file);
    if (photo.left_out) photo.left_out = Replaced(*photo.left_out, file, name);
    return photo;
  } catch (const Error& error) {
    throw Error(error.kind(), Replaced(error.what(), file, name));
  }
}

}  // namespace facetally
