#pragma once

#include <stop_token>
#include <string>

namespace facetally {

// What a clip or a photo says of itself. A photo has only the date.
struct FileFacts {
  double at_s = 0;         // Since 1970, and negative before; 0 if it holds no date.
  std::string timecode{};  // As IndexedFile has it.
  int sound_channels = 0;
  double length_s = 0;         // On the file's clock; 0 if that is not known.
  double first_picture_s = 0;  // On the file's clock.
};

// Decodes one frame of a clip, and nothing of a photo. Throws if the file cannot be read.
FileFacts ProbeFile(const std::string& file, const std::stop_token& stop = {});

}  // namespace facetally
