#pragma once

#include <filesystem>

#include "demo/samples.h"
#include "media/input/source.h"

namespace facetally {

// The demo enrolls from these parts, and its scene shows only what comes after. Before its part,
// the actor's face is mostly behind a hand.
inline constexpr TimeSpan kActorEnrolled{8, 13};
inline constexpr TimeSpan kPresenterEnrolled{0, 1.6};

// Where the demo keeps its scene and its gallery.
std::filesystem::path DemoScene();
std::filesystem::path DemoGallery();

// Downloads the sample clips if need be, and writes DemoScene: six seconds of the actor, the
// passenger and the presenter side by side.
std::filesystem::path PrepareScene(const SampleClips& clips);

}  // namespace facetally
