#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace facetally {

// Those of these photos and clips that only accompany another of them: the clip of a Live Photo,
// and a camera's or an editor's proxy or thumbnail. One whose original is not among them is no
// companion.
std::set<std::string> CompanionsAmong(const std::vector<std::string>& files);

}  // namespace facetally
