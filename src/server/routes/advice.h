#pragma once

#include <string>

#include "server/http/message.h"

// The engine's errors and warnings, in the terms of the page and the API.
namespace facetally::api {

http::Refusal RefusalFor(const Error& error);
std::string Explained(const Warning& warning);

}  // namespace facetally::api
