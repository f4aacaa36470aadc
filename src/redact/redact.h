#pragma once

#include <string>

#include "facetally/redaction.h"
#include "workspace/workspace.h"

namespace facetally {

// Writes a copy of a clip or a photo in which faces are covered, and nothing is drawn. The output
// appears only once it is whole. Without one, it only writes the options' plan.
RedactReport Redact(Workspace& workspace, const std::string& input, const std::string& output,
                    const RedactOptions& options, const Monitor& monitor);

// What a redacted copy of it can be saved as: ".jpg" or ".mp4".
std::string RedactedExtension(const std::string& input);

}  // namespace facetally
