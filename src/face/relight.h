#pragma once

#include <optional>

#include "core/picture.h"

namespace facetally {

// A copy with its shadows lifted and its light evened out, if much of the picture is dark.
std::optional<Picture> Relit(const Picture& picture);

}  // namespace facetally
