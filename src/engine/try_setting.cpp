#include "engine/try_setting.h"

#include "home/mqtt/sweep.h"
#include "home/webhook.h"
#include "media/input/source_name.h"
#include "media/jpeg.h"

namespace facetally {
namespace {

constexpr int kPreviewPx = 1280;
constexpr int kFacelessPreviewPx = 16;  // For a process that hides faces.

Picture FirstPictureOf(const std::string& address, const SourceOptions& options,
                       const std::stop_token& stop) {
  if (std::optional<Frame> frame = OpenSource(address, options, stop)->Read();
      frame && !frame->is_gap())
    return frame->picture;
  throw BadInput("{} answers, but sends no picture", PublicName(address));
}

std::optional<Picture> PictureOfWebcam(const SourceConfig& camera,
                                       const LiveViews::ByIndex& watched) {
  for (const auto& [index, view] : watched) {
    const SourceConfig& running = view->config();
    if (running.address != camera.address || KindOf(camera.address) != SourceKind::kCamera)
      continue;
    if (const Frame frame = view->pictures().latest(); !frame.is_gap())
      return frame.picture.Rotated((360 + camera.source.rotation - running.source.rotation) % 360);
  }
  return std::nullopt;
}

Trial TryCamera(const SourceConfig& camera, const LiveViews::ByIndex& watched,
                const std::stop_token& stop) {
  Trial trial;
  const char* key = "url";
  const std::optional<Error> failure = FailureOf([&] {
    const std::optional<Picture> open = PictureOfWebcam(camera, watched);
    const Picture picture = open ? *open : FirstPictureOf(camera.address, camera.source, stop);
    const bool hides = camera.pipeline.blur != Blur::kNone;
    trial.size = picture.size();
    trial.jpeg = PreviewJpeg(picture, hides ? kFacelessPreviewPx : kPreviewPx);
    key = "substream";
    if (!camera.substream.empty()) FirstPictureOf(camera.substream, camera.source, stop);
  });
  if (failure)
    trial.failure = Error(failure->kind(), failure->what(), {key, failure->subjects()[0]});
  return trial;
}

}  // namespace

Trial TrySetting(const Config& config, const SettingName& setting, const Json& keys,
                 const LiveViews::ByIndex& watched, const std::stop_token& stop) {
  const SavedSettings alone = CheckSetting(config, setting, keys);
  if (!alone.sources.empty()) return TryCamera(alone.sources.front(), watched, stop);
  const std::optional<std::string> trouble =
      alone.webhooks.empty() ? TryBroker(alone.mqtt) : TryWebhook(alone.webhooks.front(), stop);
  return trouble ? Trial{Error(ErrorKind::kOutage, *trouble, {"url"})} : Trial();
}

}  // namespace facetally
