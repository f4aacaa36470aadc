#pragma once

#include <vector>

#include "face/search.h"

namespace facetally {

// A photo at several scales, for heads with one tilt, which is a multiple of 90 degrees.
std::vector<Detection> SearchAtAllScales(const Detector& detector, const Picture& picture,
                                         float tilt);

// A photo at several scales, from a face that fills it to the small ones in a crowd. Heads may
// lean, and the photo may lie on its side or upside down.
std::vector<Detection> SearchPhoto(const Detector& detector, const Picture& picture);

}  // namespace facetally
