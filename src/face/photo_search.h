#pragma once

#include <vector>

#include "face/search.h"

namespace facetally {

// A photo at several scales, from a face that fills it to the small ones in a crowd. Heads may
// lean, and the photo may lie on its side or upside down.
std::vector<Detection> SearchPhoto(const Detector& detector, const Picture& picture);

}  // namespace facetally
