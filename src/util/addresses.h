#pragma once

#include <string>
#include <vector>

namespace facetally {

// Every IP address of a host, as text, in the order in which to try them. Empty if it has none.
std::vector<std::string> AddressesOf(const std::string& host);

}  // namespace facetally
