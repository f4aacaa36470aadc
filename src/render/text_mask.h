#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

namespace facetally {

// One line of plain text in any script, shaped by Pango, as 8-bit coverage. Text wider than
// `max_width_px` ends in an ellipsis. cv::putText cannot shape Hindi, Thai or Arabic.
cv::Mat TextMask(const std::string& text, int font_px, int max_width_px);

}  // namespace facetally
