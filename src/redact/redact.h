#pragma once

#include <string>

#include "facetally/archive.h"
#include "workspace/workspace.h"

namespace facetally {

// Writes a copy of a clip or a photo in which faces are covered, and nothing is drawn. A clip keeps
// its sound; neither keeps any metadata. The output appears only once it is whole.
void Redact(Workspace& workspace, const std::string& input, const std::string& output,
            const RedactOptions& options, const Monitor& monitor);

// What a redacted copy of it can be saved as: ".jpg" or ".mp4".
std::string RedactedExtension(const std::string& input);

}  // namespace facetally
