#include "config/setting_secrets.h"

#include "util/error.h"
#include "util/url.h"

namespace facetally {
namespace {

constexpr const char* kMask = "***";

std::string MaskedUrl(const std::string& url, bool secret_path) {
  if (url.find("://") == std::string::npos) return url;
  const std::size_t host = url.find("://") + 3;
  const std::string shown = secret_path ? UrlWithoutPath(url) : PublicUrl(url);
  const std::string place = shown.substr(host);
  return fmt::format("{}{}{}{}", url.substr(0, host), url.starts_with(shown) ? "" : "***@", place,
                     url.ends_with(place) ? "" : "/***");
}

bool IsMasked(const Json& value) {
  return value.is_string() && value.get<std::string>().find(kMask) != std::string::npos;
}

Error TypeAgain(const std::string& key, const char* why) {
  return {ErrorKind::kInvalidArgument, fmt::format("{} must be typed again {}", key, why), {key}};
}

}  // namespace

Json WithoutSecrets(Json keys, bool secret_path) {
  for (const auto& [key, value] : keys.items()) {
    if (key == "password") value = kMask;
    if (value.is_string() && (key == "url" || key == "substream"))
      value = MaskedUrl(value, secret_path);
    if (key != "headers") continue;
    for (Json& header : value) header = kMask;
  }
  return keys;
}

Json WithSecretsOf(const Json& earlier, Json keys, bool secret_path) {
  const Json shown = WithoutSecrets(earlier, secret_path);
  for (const char* key : {"url", "substream"}) {
    if (!keys.contains(key) || !IsMasked(keys[key])) continue;
    if (shown.value(key, Json()) != keys[key])
      throw TypeAgain(key, "in full, with the part that *** stands for");
    keys[key] = earlier[key];
  }
  const bool same_address = keys.value("url", Json()) == earlier.value("url", Json());
  const auto restore = [&](Json& value, const Json& from, const std::string& name,
                           const char* key) {
    if (value != kMask) return;
    if (!same_address || !from.contains(name)) throw TypeAgain(key, "for a new address");
    value = from[name];
  };
  if (keys.contains("password")) restore(keys["password"], earlier, "password", "password");
  if (keys.value("headers", Json()).is_object()) {
    for (const auto& [name, value] : keys["headers"].items())
      restore(value, earlier.value("headers", Json()), name, "headers");
  }
  return keys;
}

}  // namespace facetally
