#pragma once

#include <string>

#include "inference/pack.h"

// Machines that work together know a pack by its identity, and each keeps it where it likes.
namespace facetally {

// Notes, in the user's cache, where this machine has a folder's pack.
void RememberPack(const Pack& pack, const std::string& identity);

// The location of the pack with that identity: where this machine last used it, or where another
// machine has it. Failing those, it is the pack of that name, whose identity is yet to be checked.
// Throws if there is none.
std::string FindPack(const std::string& name, const std::string& identity,
                     const std::string& location_elsewhere);

}  // namespace facetally
