#pragma once

#include <functional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "core/covers.h"

namespace facetally {

// Whether the name is that of a kind of file that CopyPhoto writes.
bool NamesPhotoCopy(const std::string& file);

// Writes a copy of a photo, upright, that has been painted on. It keeps its DisplayTags, and no
// other metadata. Returns what could not be kept, a sentence each.
std::vector<std::string> CopyPhoto(const std::string& input, const std::string& output,
                                   const std::function<void(std::span<const Plane>)>& paint,
                                   const std::stop_token& stop);

}  // namespace facetally
