#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/picture.h"
#include "media/input/photo.h"

namespace facetally {

// One photo, clip, camera or stream: by its name, or a picture that is in memory already.
struct Media {
  std::string source;
  std::optional<Picture> picture{};
  std::string label{};  // What a gallery records as its origin, in place of its path.
  // Of a photo: where the one face that is meant lies, in fractions of the upright picture.
  std::optional<cv::Rect2f> region{};
  std::optional<std::string_view> contents{};  // Of a photo's file, which the caller keeps.

  bool in_memory() const { return picture || contents; }
  bool is_photo() const { return in_memory() || IsPhoto(source); }
  Photo ReadAsPhoto() const {
    if (picture) return {*picture};
    return contents ? DecodePhoto(*contents, source) : ReadPhoto(source);
  }
};

inline std::vector<Media> MediaNamed(const std::vector<std::string>& sources) {
  std::vector<Media> media;
  media.reserve(sources.size());
  for (const std::string& source : sources) media.push_back({source});
  return media;
}

}  // namespace facetally
