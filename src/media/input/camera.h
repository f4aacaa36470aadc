#pragma once

#include "media/input/source.h"

namespace facetally {

// Opens a camera's device through OpenCV. Throws with the reason if that gives no picture.
// Its frames carry no times; LiveSource adds them.
std::unique_ptr<Source> OpenCamera(const std::string& device, const SourceOptions& options,
                                   const std::stop_token& stop);

}  // namespace facetally
