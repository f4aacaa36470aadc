#pragma once

#include <filesystem>

#include "inference/manifest.h"
#include "util/monitor.h"

namespace facetally {

// Downloads a part's file from the Hugging Face hub. It follows HF_ENDPOINT, HF_TOKEN and
// HF_HUB_OFFLINE as the hub's own client does.
void FetchFromHub(const PackPart& part, const std::filesystem::path& target,
                  const Progress& progress);

}  // namespace facetally
