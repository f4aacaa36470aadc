#pragma once

#include <string>

namespace facetally {

// Of a HEIF file's main picture; each is empty if there is none.
struct HeifMetadata {
  std::string exif;  // From its TIFF header on.
  std::string xmp;
};

HeifMetadata ReadHeifMetadata(const std::string& file);

}  // namespace facetally
