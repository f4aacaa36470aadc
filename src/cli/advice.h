#pragma once

#include <exception>
#include <string>

#include "facetally/error.h"

// The engine's errors and warnings, with what to do about them in commands and flags.
namespace facetally::cli {

std::string Explained(const std::exception& error);
std::string Explained(const Warning& warning);

}  // namespace facetally::cli
