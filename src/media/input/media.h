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

  bool is_photo() const { return picture || IsPhoto(source); }
  Photo ReadAsPhoto() const { return picture ? Photo{*picture} : ReadPhoto(source); }
};

inline std::vector<Media> MediaNamed(const std::vector<std::string>& sources) {
  std::vector<Media> media;
  media.reserve(sources.size());
  for (const std::string& source : sources) media.push_back({source});
  return media;
}

}  // namespace facetally
