#pragma once

#include <filesystem>

#include "demo/samples.h"

namespace facetally::cli {

// Downloads the sample clips if need be, and makes the demo's scene in the cache.
std::filesystem::path PrepareScene(const SampleClips& clips);

}  // namespace facetally::cli
