#include "workspace/liveness_loader.h"

#include "util/log.h"
#include "util/sleep.h"

namespace facetally {
namespace {

constexpr double kLongestFirstTryS = 10;
constexpr double kFirstRetryS = 5;
constexpr double kLongestRetryS = 3600;

}  // namespace

Warning LivenessWarning(const std::exception& cause) {
  const std::string_view why = cause.what();
  return Caution(
      "a photo held up to a camera will be named like a person, since {}; `liveness: false` in the "
      "config turns this check off",
      why.substr(0, why.find("; ")));
}

LivenessLoader::LivenessLoader(const Pack& pack, const RuntimeOptions& runtime,
                               const WarningHandler& warn)
    : thread_([=, this](const std::stop_token& stop) { Load(pack, runtime, warn, stop); }) {}

void LivenessLoader::Load(const Pack& pack, const RuntimeOptions& runtime,
                          const WarningHandler& warn, const std::stop_token& stop) {
  double pause_s = kFirstRetryS;
  for (bool first = true; !slot_.Get(); first = false) {
    if (!first && !SleepFor(std::exchange(pause_s, std::min(2 * pause_s, kLongestRetryS)), stop))
      return;
    try {
      slot_.Set(std::make_shared<LivenessNetwork>(pack.ObtainLiveness({stop}), runtime));
      if (!first) log::Info("Photos that are held up are now told from people.");
    } catch (const std::exception& error) {
      if (first && !stop.stop_requested()) warn(LivenessWarning(error));
    }
    if (first) tried_.set_value();
  }
}

bool LivenessLoader::missing() const {
  return !slot_.Get() && std::shared_future(first_try_).wait_for(std::chrono::seconds(0)) ==
                             std::future_status::ready;
}

const LivenessSlot& LivenessLoader::Slot(const Monitor& monitor) const {
  const std::shared_future<void> first_try = first_try_;
  while (age_.seconds() < kLongestFirstTryS && !monitor.stop.stop_requested()) {
    if (first_try.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready) break;
  }
  return slot_;
}

}  // namespace facetally
