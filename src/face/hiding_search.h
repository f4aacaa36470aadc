#pragma once

#include <vector>

#include "face/search.h"

// The further looks at a picture whose faces are to be hidden: for a face that fills it, lies in
// shadow, or is on its side or upside down. None is left out because another has found something.
namespace facetally {

// All that SearchPhoto finds, and those.
std::vector<Detection> SearchPhotoToHide(const Detector& detector, const Picture& picture);

// The `faces` of a frame's usual search, and those.
std::vector<Detection> SearchFrameToHide(const Detector& detector, const Picture& picture,
                                         std::vector<Detection> faces);
// Views with all the shapes that it takes.
std::vector<View> ViewsToHide(cv::Size frame);

}  // namespace facetally
