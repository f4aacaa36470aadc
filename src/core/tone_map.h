#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>

namespace facetally {

// The curve from light to pixel values: the ordinary one, or one of BT.2100's two for HDR.
enum class Transfer : std::uint8_t { kStandard, kPq, kHlg };

// 8-bit HDR pixels with BT.2020's primaries, as an ordinary screen should show them.
// FFmpeg's `tonemap` needs `zscale`, which conda-forge's build lacks, and it would convert whole
// frames where only a few faces are wanted.
cv::Mat ToneMapped(const cv::Mat& bgr, Transfer transfer);

}  // namespace facetally
