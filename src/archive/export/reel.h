#pragma once

#include <span>
#include <string>
#include <vector>

#include "facetally/archive.h"
#include "workspace/workspace.h"

namespace facetally {

// Cuts stretches into one video, with their sound, at a size that holds each clip. A photo stays
// two seconds. A file that is gone or cannot be read is left out, with a warning. Returns those.
std::vector<std::string> CutStretches(const Workspace& workspace,
                                      std::span<const Stretch> stretches, const std::string& output,
                                      const Monitor& monitor);

// An indexed photo, or a clip's frame at that time, as a JPEG that suits a screen, or is no
// larger than `side_px`.
std::string PreviewOf(const IndexedFile& file, double time_s = 0,
                      std::optional<std::int64_t> side_px = std::nullopt);

}  // namespace facetally
