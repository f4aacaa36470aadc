#pragma once

#include <vector>

#include "facetally/archive.h"
#include "redact/plan.h"
#include "workspace/workspace.h"

namespace facetally {

enum class Followed : std::uint8_t {
  kFace,   // As it was found. It is dropped when the detector loses it, so it marks nobody else.
  kCover,  // As the user drew it, on anything. It grows with a face under it, and never shrinks.
};

// Follows a box through a clip, backwards and forwards, until it is lost, the shot ends, or it has
// come to the end of `within` or, for a face, gone half a minute. There are two keys at least, by
// rising time.
std::vector<KeyBox> FollowBox(Workspace& workspace, const IndexedFile& clip, const KeyBox& from,
                              TimeSpan within, Followed what, const Monitor& monitor);

}  // namespace facetally
