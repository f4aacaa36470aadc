#include "media/output/photo_copy.h"

#include <zlib.h>
#include <opencv2/imgcodecs.hpp>

#include "media/exiv2.h"
#include "media/input/photo.h"
#include "media/input/photo_metadata.h"
#include "util/output_file.h"
#include "util/text.h"

namespace facetally {
namespace {

bool IsRgbProfile(std::string_view profile) {
  constexpr std::size_t kSpaceAt = 16;
  return profile.size() > kSpaceAt && profile.substr(kSpaceAt).starts_with("RGB ");
}

std::string BigEndian(std::size_t number) {
  std::string bytes;
  for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(number >> shift);
  return bytes;
}

// Exiv2 gives a PNG's profile no name, and viewers then pass over it.
std::string PngWithProfile(std::string png, const std::string& profile) {
  using namespace std::string_literals;
  constexpr std::size_t kAfterHeader = 33;
  uLongf size = compressBound(profile.size());
  std::vector<Bytef> packed(size);
  compress(packed.data(), &size, reinterpret_cast<const Bytef*>(profile.data()), profile.size());
  const std::string chunk =
      "iCCPICC\0\0"s + std::string(reinterpret_cast<const char*>(packed.data()), size);
  const uLong check = crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size());
  return png.insert(kAfterHeader, BigEndian(chunk.size() - 4) + chunk + BigEndian(check));
}

std::string WithTags(const std::vector<uchar>& encoded, const DisplayTags& tags) {
  if (tags.by_key.empty() && tags.colour_profile.empty()) return {encoded.begin(), encoded.end()};
  const auto lock = LockExiv2();
  const auto image =
      Exiv2::ImageFactory::open(encoded.data(), static_cast<std::uint32_t>(encoded.size()));
  image->readMetadata();
  const bool by_hand = !tags.colour_profile.empty() && image->mimeType() == "image/png";
  if (!tags.colour_profile.empty() && !by_hand) SetColourProfile(*image, tags.colour_profile);
  for (const auto& [key, value] : tags.by_key) {
    if (key.starts_with("Xmp")) {
      image->xmpData()[key] = value;
    } else {
      image->exifData()[key] = value;
    }
  }
  image->writeMetadata();
  std::string bytes(reinterpret_cast<const char*>(image->io().mmap()), image->io().size());
  // Exiv2 0.27 gives a WebP's profile the name of the chunk before it.
  constexpr std::size_t kSecondChunk = 30;
  if (image->mimeType() == "image/webp" && bytes.compare(kSecondChunk, 4, "VP8X") == 0)
    bytes.replace(kSecondChunk, 4, "ICCP");
  return by_hand ? PngWithProfile(std::move(bytes), tags.colour_profile) : bytes;
}

}  // namespace

bool NamesPhotoCopy(const std::string& file) {
  return FitsPattern(R"(\.(jpe?g|png|webp)\z)", file);
}

std::vector<std::string> CopyPhoto(const std::string& input, const std::string& output,
                                   const std::function<void(std::span<const Plane>)>& paint,
                                   const std::stop_token& stop) {
  const Photo photo = ReadPhoto(input);
  DisplayTags tags = DisplayTagsOf(input);
  std::vector<std::string> losses;
  const auto note_if = [&](bool lost, const char* what) {
    if (lost) losses.push_back(fmt::format("{}: {}", input, what));
  };
  const bool unfit = !tags.colour_profile.empty() && !IsRgbProfile(tags.colour_profile);
  if (unfit) tags.colour_profile.clear();
  note_if(unfit || tags.other_colours, "its colour space cannot be kept, so colours may shift");
  note_if(tags.gain_map, "its HDR gain map was left out, since that shows the faces too");
  note_if(photo.transparent, "the copy has no transparency");
  note_if(photo.deep, "its colours were reduced to 8 bits");
  if (photo.left_out) losses.push_back(*photo.left_out);

  const std::array planes{Plane{photo.picture.Bgr()}};
  paint(planes);
  std::vector<uchar> encoded;
  try {
    if (!cv::imencode(Lower(output.substr(output.rfind('.'))), planes[0].pixels, encoded))
      throw std::length_error("it is too large for that kind of file");
    WriteFile(output, WithTags(encoded, tags), stop);
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    throw MakeError(ErrorKind::kCannotWrite, "cannot write {}: {}; try .jpg or .png", output,
                    OneLine(error.what()));
  }
  return losses;
}

}  // namespace facetally
