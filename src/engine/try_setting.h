#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "config/saved_settings.h"
#include "engine/live_views.h"

namespace facetally {

struct Trial {
  std::optional<Error> failure{};  // Its subjects are a key, and a certificate to trust, if any.
  std::string jpeg{};              // What a camera shows,
  cv::Size size{};                 // and how large that really is.
};

// Tries a setting without saving it: reads a frame of a camera and of its substream, connects to a
// broker, or posts a test to a webhook. Throws as CheckSetting does. A webcam cannot be opened
// twice, so one that is `watched` gives the frame that it has.
Trial TrySetting(const Config& config, const SettingName& setting, const Json& keys,
                 const LiveViews::ByIndex& watched, const std::stop_token& stop);

}  // namespace facetally
