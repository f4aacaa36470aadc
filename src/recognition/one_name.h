#pragma once

#include <functional>
#include <map>
#include <span>

#include "recognition/decision.h"

// Two faces in one picture are not the same person.
namespace facetally {

// Whether one face takes its name away from another in the same picture. Both may have it only if
// each is beyond doubt, as with a mirror.
bool Outranks(const Decision& one, const Decision& other);

// For each claim that must give up its name, the index of the nearest that outranks it. Two are
// compared only if they were `together` in a picture; without that function, all were.
std::map<std::size_t, std::size_t> Outranked(
    std::span<const Decision> claims,
    const std::function<bool(std::size_t, std::size_t)>& together = nullptr);

}  // namespace facetally
