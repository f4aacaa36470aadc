#pragma once

#include "media/tls/trust.h"
#include "util/error.h"

namespace facetally {

// Why FFmpeg could not open a stream just now, on this thread: an outage if it may yet come, and
// bad input if it never will. `url` is mended; `name` is how it may be shown.
Error WhyStreamFailed(const std::string& url, const std::string& name, int status);
// The same, if it was the relay that failed.
Error WhyStreamFailed(const std::string& name, const TlsFailure& failure);

}  // namespace facetally
