// FFmpeg makes a blank picture of a TIFF that is compressed as JPEG, and both it and OpenCV read
// the first picture, which may be a preview. So libtiff finds the main one, and OpenCV decodes it.

#include <tiffio.h>

#include <fstream>
#include <opencv2/imgcodecs.hpp>

#include "media/input/photo_formats.h"
#include "util/text.h"

namespace facetally {
namespace {

constexpr std::size_t kMaxTiffPictures = 1000;  // That are looked at.

struct TiffPicture {
  std::uint64_t offset = 0;  // Of its directory.
  std::int64_t pixels = 0;
  bool preview = false;
  bool mask = false;
  bool alpha = false;
  bool deep = false;
};

int KeepWords(TIFF* /*tiff*/, void* words, const char* /*module*/, const char* format,
              va_list values) {
  std::array<char, 256> line{};
  // NOLINTNEXTLINE(clang-diagnostic-format-nonliteral)
  std::vsnprintf(line.data(), line.size(), format, values);
  *static_cast<std::string*>(words) = OneLine(line.data());
  return 1;
}

TiffPicture CurrentPicture(TIFF* tiff) {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t kind = 0;
  TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
  TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
  TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind);
  std::uint16_t bits = 0;
  std::uint16_t extras = 0;
  const std::uint16_t* extra_kinds = nullptr;
  TIFFGetField(tiff, TIFFTAG_BITSPERSAMPLE, &bits);
  TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extras, &extra_kinds);
  return {TIFFCurrentDirOffset(tiff),
          std::int64_t{width} * std::min(height, 1U << 30U),
          (kind & FILETYPE_REDUCEDIMAGE) != 0,
          (kind & FILETYPE_MASK) != 0,
          extras > 0,
          bits > 8};
}

// The pages, and then the pictures that hang from them.
std::vector<TiffPicture> ListPictures(const std::string& file) {
  std::string words;
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), KeepWords, &words);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), KeepWords, &words);
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(
      TIFFOpenExt(file.c_str(), "rm", options.get()), TIFFClose);
  if (!tiff) throw DamagedPhoto(file, words);
  std::vector<TiffPicture> pictures;
  std::vector<std::uint64_t> children;
  do {
    pictures.push_back(CurrentPicture(tiff.get()));
    std::uint16_t count = 0;
    const std::uint64_t* offsets = nullptr;
    if (TIFFGetField(tiff.get(), TIFFTAG_SUBIFD, &count, &offsets) != 0)
      children.insert(children.end(), offsets, offsets + count);
  } while (pictures.size() + children.size() < kMaxTiffPictures &&
           TIFFReadDirectory(tiff.get()) != 0);
  for (const std::uint64_t child : children) {
    if (pictures.size() < kMaxTiffPictures && TIFFSetSubDirectory(tiff.get(), child) != 0)
      pictures.push_back(CurrentPicture(tiff.get()));
  }
  return pictures;
}

// Points the header at that directory.
void PutFirst(std::vector<char>& bytes, std::uint64_t offset) {
  const bool little_endian = bytes[0] == 'I';
  const std::size_t size = bytes[little_endian ? 2 : 3] == '+' ? 8 : 4;  // BigTIFF's is longer.
  for (std::size_t i = 0; i < size; ++i)
    bytes[little_endian ? size + i : 2 * size - 1 - i] = static_cast<char>(offset >> (8 * i));
}

// OpenCV 5's imread fails on one that lies on its side. Samples that are floats run from 0 to 1.
cv::Mat DecodeFirst(const std::vector<char>& bytes) {
  const cv::Mat buffer(1, static_cast<int>(bytes.size()), CV_8U, const_cast<char*>(bytes.data()));
  cv::Mat bgr = cv::imdecode(buffer, cv::IMREAD_COLOR);
  if (!bgr.empty()) return bgr;
  const cv::Mat samples = cv::imdecode(buffer, cv::IMREAD_COLOR | cv::IMREAD_ANYDEPTH);
  if (samples.depth() == CV_32F || samples.depth() == CV_64F) samples.convertTo(bgr, CV_8U, 255);
  return bgr;
}

}  // namespace

Photo ReadTiff(const std::string& file) {
  const std::vector<TiffPicture> pictures = ListPictures(file);
  const auto main = std::ranges::max_element(pictures, {}, [](const TiffPicture& picture) {
    return std::tuple(!picture.mask, !picture.preview, picture.pixels);
  });
  if (main->pixels > kMaxPhotoPixels) throw PhotoTooLarge(file);
  std::vector<char> bytes(std::filesystem::file_size(file));
  std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  PutFirst(bytes, main->offset);
  cv::Mat bgr;
  try {
    bgr = DecodeFirst(bytes);
  } catch (const cv::Exception& error) {
    throw DamagedPhoto(file, OneLine(error.err));
  }
  if (bgr.empty()) throw DamagedPhoto(file);
  return {Picture(bgr),
          OtherPictures(file, std::ssize(pictures),
                        fmt::format("the largest, number {},", main - pictures.begin() + 1)),
          main->alpha, main->deep};
}

}  // namespace facetally
