#pragma once

#include <optional>

#include "server/http/message.h"

namespace facetally {

// The file of the page at that path, if there is one. They are built in, from page/.
std::optional<http::Reply> PageFile(const std::string& path);

}  // namespace facetally
