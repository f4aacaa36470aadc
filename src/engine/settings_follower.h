#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <thread>

#include "config/saved_settings.h"
#include "engine/watch.h"
#include "util/file_lock.h"

namespace facetally {

// Keeps a watch and its visits in step with the saved settings, whichever process changes them.
// Only one process at a time watches the saved cameras, or each visit would be told twice; the next
// takes over when that one ends. Any thread may call it.
class SettingsFollower {
 public:
  // Throws if the settings cannot be read. Later, it warns and keeps the last that could. Unless it
  // `watches_cameras`, it follows only the broker and the webhooks.
  SettingsFollower(Workspace& workspace, Watch& watch, Visits& visits, bool watches_cameras);
  ~SettingsFollower();

  // These have taken effect when they return. Saving a camera that has failed starts it again.
  void Save(const SettingName& setting, const Json& keys);
  void Remove(const SettingName& setting);

  bool cameras_are_elsewhere() const { return elsewhere_; }  // Another process watches them.

 private:
  // Under the lock.
  void Apply();
  bool TakeCameras(bool any_saved);

  Workspace& workspace_;
  Watch& watch_;
  Visits& visits_;
  const bool watches_cameras_;
  std::mutex mutex_;
  std::optional<FileLock> cameras_lock_;
  std::atomic<bool> elsewhere_ = false;
  std::string stamp_;                           // Of the file, when it was last read.
  std::map<std::string, std::string> running_;  // As SavedSettings::source_keys.
  std::jthread thread_;
};

}  // namespace facetally
