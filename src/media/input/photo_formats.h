#pragma once

#include <optional>
#include <string>

#include "core/limits.h"
#include "core/picture.h"
#include "util/error.h"

namespace facetally {

struct Photo {
  Picture picture;
  std::optional<std::string> left_out{};  // The file's other pictures, in a sentence.
  bool transparent = false;               // Some of it was, before it was put on white.
  bool deep = false;                      // It had more than 8 bits.
};

// The formats that FFmpeg does not read well, and what their readers share with ReadPhoto.

Photo ReadHeif(const std::string& file);
Photo ReadTiff(const std::string& file);

// Of a HEIF file's main picture; each is empty if there is none.
struct HeifMetadata {
  std::string exif;  // From its TIFF header on.
  std::string xmp;
  std::string colour_profile{};
  bool other_colours = false;  // It says, without a profile, that its colours are not sRGB.
};

HeifMetadata ReadHeifMetadata(const std::string& file);

// From RGB or RGBA rows that somebody else owns.
Photo OnWhite(const cv::Mat& pixels, bool deep, std::optional<std::string> left_out);

// `words` are the decoder's, if it had any.
inline Error DamagedPhoto(const std::string& file, const std::string& words = "") {
  return BadInput(
      "the photo {} is damaged, cut short or of a rare kind{}; save it again as JPEG or PNG", file,
      words.empty() ? "" : " (" + words + ")");
}

inline Error PhotoTooLarge(const std::string& file) {
  return BadInput("the photo {} is over the limit of {} megapixels or {} MB; save a smaller copy",
                  file, kMaxPhotoPixels / 1'000'000, kMaxPhotoBytes / 1'000'000);
}

// Nothing if there is only one picture. `which` is the one that was read, such as "the first".
inline std::optional<std::string> OtherPictures(const std::string& file, std::int64_t pictures,
                                                std::string_view which) {
  if (pictures <= 1) return std::nullopt;
  return fmt::format("{} holds {} pictures, and only {} was read", file, pictures, which);
}

}  // namespace facetally
