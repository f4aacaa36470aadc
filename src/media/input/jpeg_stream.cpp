#include "media/input/jpeg_stream.h"

extern "C" {
#include <libavutil/opt.h>
}

#include "util/text.h"

namespace facetally {
namespace {

constexpr std::size_t kMaxJpegBytes = 64'000'000;  // A longer one is passed over.
constexpr int kMarker = 0xFF;
constexpr int kStartOfPicture = 0xD8;
constexpr int kEndOfPicture = 0xD9;

bool IsMultipart(AVIOContext& bytes) {
  std::uint8_t* type = nullptr;
  av_opt_get(&bytes, "mime_type", AV_OPT_SEARCH_CHILDREN, &type);
  const std::unique_ptr<std::uint8_t, decltype(&av_free)> owner(type, av_free);
  return type != nullptr && Lower(reinterpret_cast<char*>(type)).starts_with("multipart/");
}

bool HasLength(int code) { return code >= 0xC0 && (code < 0xD0 || code > kEndOfPicture); }
bool HoldsSize(int code) { return code >= 0xC0 && code <= 0xC3; }

}  // namespace

bool JpegStream::Suits(AVIOContext& bytes) {
  if (IsMultipart(bytes)) return true;
  const int first = avio_r8(&bytes);
  if (avio_tell(&bytes) == 0) return false;
  const bool jpeg =
      first == kMarker && (bytes.buf_ptr == bytes.buf_end || *bytes.buf_ptr == kStartOfPicture);
  avio_seek(&bytes, 0, SEEK_SET);  // Within its buffer, so even a pipe can.
  return jpeg;
}

bool JpegStream::multipart() const { return IsMultipart(bytes_); }

bool JpegStream::Take(std::size_t count) {
  picture_.resize(picture_.size() + count);
  const auto size = static_cast<int>(count);
  return avio_read(&bytes_, picture_.data() + picture_.size() - count, size) == size;
}

int JpegStream::TakeUpToMarker() {
  for (int before = 0;;) {
    const int byte = avio_r8(&bytes_);
    if (bytes_.eof_reached != 0) return 0;
    if (picture_.size() > kMaxJpegBytes) picture_.clear();
    if (!picture_.empty()) picture_.push_back(static_cast<std::uint8_t>(byte));
    if (std::exchange(before, byte) == kMarker && byte != 0 && byte != kMarker) return byte;
  }
}

// Segments are skipped by their lengths, since a thumbnail in one has markers of its own.
bool JpegStream::ReadPicture() {
  picture_.clear();
  for (int code = 0; code != kEndOfPicture || picture_.empty();) {
    code = TakeUpToMarker();
    if (code == 0) return false;
    if (code == kStartOfPicture) picture_ = {kMarker, kStartOfPicture};  // Also after a cut one.
    if (picture_.empty() || !HasLength(code)) continue;
    const auto number_at = [&](std::size_t at) { return picture_[at] << 8 | picture_[at + 1]; };
    const std::size_t start = picture_.size();
    if (!Take(2) || !Take(std::max(number_at(start), 2) - 2)) return false;
    if (HoldsSize(code) && number_at(start) >= 8) {
      height_ = number_at(start + 3);
      width_ = number_at(start + 5);
    }
  }
  ffmpeg::Packet packet(av_packet_alloc());
  if (av_new_packet(packet.get(), static_cast<int>(picture_.size())) < 0) return false;
  std::ranges::copy(picture_, packet->data);
  packet->pts = packet->dts = count_++;
  ready_.push_back(std::move(packet));
  return true;
}

bool JpegStream::Has(std::size_t pictures) {
  while (ready_.size() < pictures && ReadPicture()) {
  }
  return ready_.size() >= pictures;
}

ffmpeg::Packet JpegStream::Next() {
  if (!Has(1)) return nullptr;
  ffmpeg::Packet packet = std::move(ready_.front());
  ready_.pop_front();
  packet->flags |= AV_PKT_FLAG_KEY;
  return packet;
}

}  // namespace facetally
