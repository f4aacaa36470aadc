#pragma once

#include <span>
#include <string>

#include "facetally/archive.h"
#include "workspace/workspace.h"

namespace facetally {

// Cuts stretches into one video, with their sound, at a size that holds each clip. A photo stays
// two seconds. A file that is gone or cannot be read is left out, with a warning.
void CutStretches(const Workspace& workspace, std::span<const Stretch> stretches,
                  const std::string& output, const Monitor& monitor);

// An indexed photo as a JPEG that suits a screen.
std::string PhotoPreview(const IndexedFile& photo);

}  // namespace facetally
