#pragma once

#include <span>
#include <string>

#include "facetally/archive.h"

namespace facetally {

// The sidecar of one file: who is in it and, for a photo, where their faces are.
std::string Xmp(std::span<const Stretch> stretches);

// From the first lines of a sidecar. Programs that edit one put their own name there.
bool IsOurXmp(std::string_view head);

}  // namespace facetally
