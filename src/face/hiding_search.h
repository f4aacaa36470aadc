#pragma once

#include <vector>

#include "face/search.h"

// The further looks at a picture whose faces are to be hidden: for a face that fills it, lies in
// shadow, or is on its side or upside down. None is left out because another has found something.
namespace facetally {

// All that SearchPhoto finds, and those.
std::vector<Detection> SearchPhotoToHide(const Detector& detector, const Picture& picture);

// Those alone, for a frame that has had its usual search.
std::vector<Detection> SearchFrameToHide(const Detector& detector, const Picture& picture);
// Views with all the shapes that it takes.
std::vector<View> ViewsToHide(cv::Size frame);

}  // namespace facetally
