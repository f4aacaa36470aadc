#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "store/records.h"

namespace facetally {

// The indices of up to `limit` of the candidates that are good and differ from each other and from
// `known`, by more than `duplicate`. The best comes first, then whichever adds most.
std::vector<std::size_t> PickVaried(std::span<const Sample> candidates,
                                    std::span<const Embedding> known, int limit, double duplicate);

}  // namespace facetally
