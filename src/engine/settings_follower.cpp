#include "engine/settings_follower.h"

#include "core/name.h"
#include "util/fingerprint.h"
#include "util/log.h"
#include "util/sleep.h"

namespace facetally {
namespace {

constexpr double kLookAtSettingsEveryS = 1;
constexpr int kWatchersLock = 1;

}  // namespace

SettingsFollower::SettingsFollower(Workspace& workspace, Watch& watch, Visits& visits,
                                   bool watches_cameras)
    : workspace_(workspace), watch_(watch), visits_(visits), watches_cameras_(watches_cameras) {
  try {
    Apply();
  } catch (...) {
    watch_.EndStarted();
    throw;
  }
  thread_ = std::jthread([this](const std::stop_token& stop) {
    while (SleepFor(kLookAtSettingsEveryS, stop)) {
      const std::scoped_lock lock(mutex_);
      try {
        const bool changed = StampOf(SavedSettingsFile(workspace_.config())) != stamp_;
        if (changed || (elsewhere_ && TakeCameras(true))) Apply();
      } catch (const std::exception& error) {
        workspace_.Warn(Caution("the settings stay as they were: {}", error.what()));
      }
    }
  });
}

SettingsFollower::~SettingsFollower() {
  thread_ = {};
  watch_.EndStarted();
}

bool SettingsFollower::TakeCameras(bool any_saved) {
  if (!watches_cameras_) return false;
  const Config& config = workspace_.config();
  if (!cameras_lock_ && any_saved) {
    const std::optional<Error> failure =
        FailureOf([&] { cameras_lock_.emplace(SavedSettingsLocks(config), kWatchersLock); });
    if (failure) log::Debug("engine", "watching without a lock: {}", failure->what());
  }
  const bool ours = !cameras_lock_ || cameras_lock_->TryTake();
  if (!elsewhere_.exchange(!ours && any_saved) && elsewhere_)
    log::Info("Another facetally watches the saved cameras. This one takes over if that ends.");
  return ours;
}

void SettingsFollower::Apply() {
  const Config& config = workspace_.config();
  stamp_ = StampOf(SavedSettingsFile(config));
  SavedSettings saved = ReadSavedSettings(config);
  saved.webhooks.insert(saved.webhooks.begin(), config.webhooks.begin(), config.webhooks.end());
  visits_.Notify(saved.mqtt, saved.webhooks);
  if (!TakeCameras(!saved.sources.empty())) return;
  std::erase_if(running_, [&](const auto& camera) {
    if (saved.source_keys.contains(camera.first)) return false;
    watch_.Remove(camera.first);
    return true;
  });
  for (const SourceConfig& camera : saved.sources) {
    if (watch_.Has(camera.name)) continue;
    const std::string& keys = saved.source_keys[camera.name];
    if (std::exchange(running_[camera.name], keys) != keys) watch_.Start(camera);
  }
}

void SettingsFollower::Save(const SettingName& setting, const Json& keys) {
  const bool camera = setting.kind == SettingName::Kind::kSource;
  if (camera && watch_.Has(setting.name)) {
    CheckSetting(workspace_.config(), setting, keys);  // Which speaks of the config's.
    throw Error(ErrorKind::kConflict,
                fmt::format("the command line has a source called '{}'", setting.name), {"name"});
  }
  const std::scoped_lock lock(mutex_);
  SaveSetting(workspace_.config(), setting, keys);
  for (auto& [name, started_with] : running_) {
    if (camera && NameKey(name) == NameKey(setting.name) && watch_.HasEnded(name))
      started_with.clear();
  }
  Apply();
}

void SettingsFollower::Remove(const SettingName& setting) {
  const std::scoped_lock lock(mutex_);
  RemoveSetting(workspace_.config(), setting);
  Apply();
}

}  // namespace facetally
