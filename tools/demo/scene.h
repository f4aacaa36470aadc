#pragma once

#include <filesystem>

#include "demo/samples.h"
#include "media/source.h"

namespace facetally {

// The demo enrolls from these parts, and its scene shows only what comes after. Before its part,
// the actor's face is mostly behind a hand.
inline constexpr TimeSpan kActorEnrolled{8, 13};
inline constexpr TimeSpan kPresenterEnrolled{0, 1.6};

// Writes six seconds of the actor, the passenger and the presenter side by side.
void WriteScene(const SampleClips& clips, const std::filesystem::path& file);

}  // namespace facetally
