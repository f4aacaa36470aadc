#include "config/saved_settings.h"

#include <glib.h>

#include <fstream>

#include "config/home_config.h"
#include "config/setting_secrets.h"
#include "core/name.h"
#include "util/file_lock.h"
#include "util/staged_file.h"
#include "util/url.h"

namespace facetally {
namespace {

namespace fs = std::filesystem;
using SettingKind = SettingName::Kind;

constexpr int kSettingsFormat = 1;
constexpr std::size_t kMostOfAKind = 100;
constexpr std::uintmax_t kMostSettingsBytes = 4 << 20;
constexpr int kSettingsDepth = 8;
constexpr int kWritersLock = 0;
constexpr double kSnapshotEveryS = 1;  // A camera that gives single pictures is asked again.

Error WrongKey(const std::string& key, const std::string& rule) {
  return {ErrorKind::kInvalidArgument, key + " must " + rule, {key}};
}

const char* SectionOf(SettingKind kind) {
  if (kind == SettingKind::kBroker) return "mqtt";
  return kind == SettingKind::kSource ? "sources" : "webhooks";
}

bool IsLocked(const Config& config, const SettingName& setting) {
  if (setting.kind == SettingKind::kBroker) return !config.mqtt.url.empty();
  return setting.kind == SettingKind::kSource &&
         std::ranges::any_of(config.sources, [&](const SourceConfig& source) {
           return NameKey(source.name) == NameKey(setting.name);
         });
}

void RequireUnlocked(const Config& config, const SettingName& setting) {
  if (!IsLocked(config, setting)) return;
  throw Error(ErrorKind::kConflict,
              fmt::format("the config file sets {}, so it can only be changed there",
                          setting.name.empty() ? "the broker" : "'" + setting.name + "'"),
              {"name"});
}

Json ReadDocument(const Config& config) {
  const fs::path file = SavedSettingsFile(config);
  Json document{{"facetally_settings", kSettingsFormat}};
  std::error_code absent;
  if (const std::uintmax_t size = fs::file_size(file, absent); !absent) {
    std::ifstream in(file);
    if (!in) throw BadInput("cannot read {}; check its permissions", file.string());
    const auto shallow = [](int depth, auto /*event*/, auto& /*value*/) {
      return depth <= kSettingsDepth;
    };
    document = size > kMostSettingsBytes ? Json() : Json::parse(in, shallow, false);
  }
  bool sound = document.is_object() && document["facetally_settings"] == kSettingsFormat;
  for (const char* section : {"sources", "webhooks", "mqtt"}) {
    if (sound && document[section].is_null()) document[section] = Json::object();
    sound = sound && document[section].is_object();
  }
  if (sound) return document;
  throw BadInput("{} is damaged, or from a later facetally; move it away", file.string());
}

void WriteDocument(const Config& config, const Json& document) {
  const fs::path file = SavedSettingsFile(config);
  StagedFile staged(file, StagedFile::Kind::kDatabase);
  if (!(std::ofstream(staged.path()) << document.dump(1) << '\n' << std::flush))
    throw CannotWrite(file);
  fs::permissions(staged.path(), fs::perms::owner_read | fs::perms::owner_write);
  staged.Commit();
}

void RequireStream(const char* key, const std::string& address, const std::string& rule) {
  if (!FitsPattern(R"(^(rtsps?|rtmps?|https?|srt)://[^/\s]\V*\z)", address) ||
      !HostOfUrl(UrlWithoutPath(address)))
    throw WrongKey(key, rule);
}

SourceConfig CameraFrom(Config config, const std::string& name, const Json& keys) {
  YamlFields fields;
  AddSource(config, name, fields);
  fields.ParseJson(keys.dump());
  SourceConfig camera = ReadyToWatch(config.sources.back(), config);
  const std::string stream =
      "a stream's address, which starts with rtsp://, rtmp://, http:// or srt://";
  if (!FitsPattern(R"((?-i)^(\d{1,3}|/dev/(video\d+|v4l/by-(id|path)/\w[^/]*))\z)", camera.address))
    RequireStream("url", camera.address, "be a webcam's number, or " + stream);
  if (!camera.substream.empty()) RequireStream("substream", camera.substream, "be " + stream);
  if (camera.source.trust.ca_file != config.source.trust.ca_file)
    throw WrongKey("stream.ca_file", "be set in the config file, since it names a local file");
  HonourStricterLimits(camera.pipeline);
  camera.source.may_be_absent = true;
  if (camera.source.poll_s == 0) camera.source.poll_s = kSnapshotEveryS;
  return camera;
}

MqttOptions BrokerFrom(MqttOptions broker, const Json& keys) {
  broker.username = broker.password = "";  // The config's are not for a host that the page names.
  if (keys.contains("ca_file"))
    throw WrongKey("ca_file", "be set in the config file, since it names a local file");
  YamlFields fields;
  AddMqtt(broker, fields);
  fields.ParseJson(keys.dump());
  if (!HostOfUrl(PublicUrl(MendedUrl(broker.url)))) throw WrongKey("url", "have a host and a port");
  if (!broker.url.starts_with("mqtts:")) broker.ca_file.clear();
  return broker;
}

void Add(const Config& config, const SettingName& setting, const Json& keys, SavedSettings& saved) {
  if (!keys.contains("url")) throw WrongKey("url", "be given");
  if (setting.kind == SettingKind::kSource) {
    saved.sources.push_back(CameraFrom(config, setting.name, keys));
    saved.source_keys[saved.sources.back().name] = keys.dump();
  } else if (setting.kind == SettingKind::kWebhook) {
    YamlFields fields;
    AddWebhook(saved.webhooks.emplace_back(), fields);
    fields.ParseJson(keys.dump());
  } else {
    saved.mqtt = BrokerFrom(config.mqtt, keys);
  }
}

// As a form sends them: a field that was left empty is not there, and what was pasted has spaces.
Json Tidied(const Json& given) {
  if (!given.is_object()) throw InvalidArgument("send the keys as a JSON object");
  Json keys = Json::object();
  for (const auto& [key, value] : given.items()) {
    Json tidy = value;
    if (key == "url" && value.is_number_integer()) tidy = value.dump();
    if (value.is_string() && key != "password") tidy = g_strstrip(value.get<std::string>().data());
    const bool blank = tidy.is_string() && tidy.get<std::string>().empty();
    if (!tidy.is_null() && !blank) keys[key] = std::move(tidy);
  }
  return keys;
}

// Under the name that it was saved with, if it was.
SettingName Spelt(Json& document, SettingName setting) {
  if (setting.kind == SettingKind::kBroker) return setting;
  if (const std::optional<Error> failure =
          FailureOf([&] { setting.name = TidyName(setting.name); }))
    throw Error(failure->kind(), failure->what(), {"name"});
  for (const auto& [name, keys] : document[SectionOf(setting.kind)].items()) {
    if (NameKey(name) == NameKey(setting.name)) setting.name = name;
  }
  return setting;
}

// Puts the setting into the document, with its secrets, and returns it as it is then read.
SavedSettings Put(const Config& config, const SettingName& given, const Json& keys,
                  Json& document) {
  const SettingName setting = Spelt(document, given);
  RequireUnlocked(config, setting);
  Json& section = document[SectionOf(setting.kind)];
  Json& entry = setting.kind == SettingKind::kBroker ? section : section[setting.name];
  if (section.size() > kMostOfAKind)
    throw InvalidArgument("at most {} {} can be saved", kMostOfAKind, SectionOf(setting.kind));
  entry = WithSecretsOf(entry.is_object() ? entry : Json::object(), Tidied(keys),
                        setting.kind == SettingKind::kWebhook);
  SavedSettings alone;
  if (const std::optional<Error> failure = FailureOf([&] { Add(config, setting, entry, alone); }))
    throw Error(ErrorKind::kInvalidArgument, failure->what(), failure->subjects());
  return alone;
}

Json ShownEntry(const Json& name, const Json& keys, bool locked, bool secret_path) {
  return {{"name", name}, {"locked", locked}, {"keys", WithoutSecrets(keys, secret_path)}};
}

}  // namespace

fs::path SavedSettingsFile(const Config& config) {
  return BesideGallery(config.gallery, ".settings");
}

fs::path SavedSettingsLocks(const Config& config) {
  return BesideGallery(config.gallery, ".settings.lock");
}

SavedSettings ReadSavedSettings(const Config& config) {
  const Json document = ReadDocument(config);
  SavedSettings saved{.sources = {}, .source_keys = {}, .webhooks = {}, .mqtt = config.mqtt};
  const auto add = [&](const SettingName& setting, const Json& keys) {
    const std::optional<Error> failure = FailureOf([&] {
      if (!IsLocked(config, setting)) Add(config, setting, keys, saved);
    });
    if (!failure) return;
    throw BadInput("{}: {}{}{}: {}", SavedSettingsFile(config).string(), SectionOf(setting.kind),
                   setting.name.empty() ? "" : ".", setting.name, failure->what());
  };
  for (const SettingKind kind : {SettingKind::kSource, SettingKind::kWebhook}) {
    for (const auto& [name, keys] : document[SectionOf(kind)].items()) add({kind, name}, keys);
  }
  if (!document["mqtt"].empty()) add({SettingKind::kBroker}, document["mqtt"]);
  return saved;
}

Json ShownSettings(const Config& config) {
  const Json document = ReadDocument(config);
  Json shown{{"sources", Json::array()}, {"webhooks", Json::array()}, {"mqtt", nullptr}};
  for (const SourceConfig& source : config.sources)
    shown["sources"].push_back(ShownEntry(source.name, {{"url", source.address}}, true, false));
  for (const WebhookOptions& hook : config.webhooks)
    shown["webhooks"].push_back(ShownEntry(nullptr, {{"url", hook.url}}, true, true));
  for (const SettingKind kind : {SettingKind::kSource, SettingKind::kWebhook}) {
    for (const auto& [name, keys] : document[SectionOf(kind)].items()) {
      if (IsLocked(config, {kind, name})) continue;
      shown[SectionOf(kind)].push_back(
          ShownEntry(name, keys, false, kind == SettingKind::kWebhook));
    }
  }
  if (!document["mqtt"].empty())
    shown["mqtt"] = ShownEntry(nullptr, document["mqtt"], false, false);
  if (IsLocked(config, {SettingKind::kBroker}))
    shown["mqtt"] = ShownEntry(nullptr, {{"url", config.mqtt.url}}, true, false);
  return shown;
}

SavedSettings CheckSetting(const Config& config, const SettingName& setting, const Json& keys) {
  Json document = ReadDocument(config);
  return Put(config, setting, keys, document);
}

void SaveSetting(const Config& config, const SettingName& setting, const Json& keys) {
  CheckSetting(config, setting, keys);  // Before any file is made.
  const FileLock lock(SavedSettingsLocks(config), kWritersLock);
  lock.Take();
  Json document = ReadDocument(config);
  Put(config, setting, keys, document);
  WriteDocument(config, document);
}

void RequireNewSetting(const Config& config, const SettingName& setting) {
  Json document = ReadDocument(config);
  const std::string name = Spelt(document, setting).name;
  if (document[SectionOf(setting.kind)].contains(name))
    throw Error(ErrorKind::kConflict, "another one has this name", {"name"});
}

void RenameInSettings(const Config& config, const std::string& before, const std::string& after) {
  if (!fs::exists(SavedSettingsFile(config))) return;
  const FileLock lock(SavedSettingsLocks(config), kWritersLock);
  lock.Take();
  Json document = ReadDocument(config);
  const Json unchanged = document;
  for (Json& hook : document["webhooks"]) {
    if (!hook.contains("people")) continue;
    for (Json& name : hook["people"]) {
      // A list that became empty would stand for everybody.
      if (name.is_string() && NameKey(name.get<std::string>()) == NameKey(before))
        name = after.empty() ? "(removed)" : after;
    }
  }
  if (document != unchanged) WriteDocument(config, document);
}

void RemoveSetting(const Config& config, const SettingName& setting) {
  const FileLock lock(SavedSettingsLocks(config), kWritersLock);
  lock.Take();
  Json document = ReadDocument(config);
  const std::string name = Spelt(document, setting).name;
  Json& section = document[SectionOf(setting.kind)];
  const std::size_t before = section.size();
  setting.kind == SettingKind::kBroker ? section.clear() : void(section.erase(name));
  if (section.size() < before) return WriteDocument(config, document);
  RequireUnlocked(config, setting);
  throw MakeError(ErrorKind::kNotFound, "{} is not among the saved settings",
                  name.empty() ? "a broker" : "'" + name + "'");
}

}  // namespace facetally
