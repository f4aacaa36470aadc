#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "config/config.h"
#include "util/json.h"

// The cameras, the webhooks and the broker that were set up on the page. They have the keys of the
// config file, and lie as JSON in a private file of their own. Whoever may use the page can write
// them, so they name no local file and no environment variable. The config file goes first.
namespace facetally {

struct SettingName {
  enum class Kind : std::uint8_t { kSource, kWebhook, kBroker };

  Kind kind = Kind::kSource;
  std::string name{};  // The broker has none.
};

struct SavedSettings {
  std::vector<SourceConfig> sources;
  std::map<std::string, std::string> source_keys;  // By name. They differ if the source does.
  std::vector<WebhookOptions> webhooks;
  MqttOptions mqtt;  // The config's, if that has one.
};

std::filesystem::path SavedSettingsFile(const Config& config);
// The file of the locks that go with it.
std::filesystem::path SavedSettingsLocks(const Config& config);

// None if there is no file. Throws if it is damaged.
SavedSettings ReadSavedSettings(const Config& config);

// The config's and the saved ones without their secrets, as GET /api/settings gives them.
Json ShownSettings(const Config& config);

// That one setting alone, as it would be if it were saved. An error's subject is the key that is
// wrong, or "name".
SavedSettings CheckSetting(const Config& config, const SettingName& setting, const Json& keys);
void SaveSetting(const Config& config, const SettingName& setting, const Json& keys);
void RemoveSetting(const Config& config, const SettingName& setting);
void RequireNewSetting(const Config& config, const SettingName& setting);  // Throws if it is saved.

// In the webhooks that wait for certain people. An empty `after` is for somebody who was removed.
void RenameInSettings(const Config& config, const std::string& before, const std::string& after);

}  // namespace facetally
