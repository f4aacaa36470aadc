#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "face/manifest.h"
#include "pipeline/footage.h"

// Who is in an enrolment's footage, and which of them is meant.
namespace facetally {

struct TakeRef {
  std::size_t footage = 0;
  const Take* take = nullptr;
};

// The takes that show one person.
struct CastMember {
  std::vector<TakeRef> takes;  // The earliest first.
  Feature centre;
  double prominence = 0;
};

// Groups takes by likeness, never joining two that are in view at once. The cast is in order of
// first appearance, and from left to right among those who appear together.
std::vector<CastMember> GroupTakes(std::span<const Footage> footage,
                                   const DistanceScale& distances);

// The member who is clearly more prominent than every other, if there is one.
std::optional<std::size_t> FindLead(std::span<const CastMember> cast);

// The indices of up to `limit` of the candidates that are good and differ from each other and from
// `known`, by more than `duplicate`. The best comes first, then whichever adds most.
std::vector<std::size_t> PickVaried(std::span<const Sample> candidates,
                                    std::span<const Feature> known, int limit, double duplicate);

}  // namespace facetally
