#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

// Compiled networks in the user's cache, which load several times faster than they compile. It is
// only ever a saving: whatever goes wrong with it, the network is compiled again.
namespace facetally {

// `key` says all that the compiled network depends on. Nothing if it is absent or damaged.
std::optional<std::string> LoadCompiled(const std::string& key);

// `write` puts the network in the file that it is given. Other processes see it whole or not at
// all. Past a limit of size, those that were used longest ago are deleted.
void StoreCompiled(const std::string& key,
                   const std::function<void(const std::filesystem::path&)>& write);

}  // namespace facetally
