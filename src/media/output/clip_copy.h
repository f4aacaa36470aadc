#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/covers.h"
#include "media/input/source.h"
#include "util/monitor.h"

namespace facetally {

// Gets a frame, upright, and the times from which and until which it is on screen.
using PaintFrame = std::function<void(std::span<const Plane>, const TimeSpan&)>;

// Writes a copy of a clip whose frames have been painted on. It keeps the sound, the subtitles, the
// colours and what else a player needs, and no other metadata. The output appears only once it is
// whole. Returns what could not be kept, a sentence each.
std::vector<std::string> CopyClip(const std::string& input, const std::string& output,
                                  const SourceOptions& options, const PaintFrame& paint,
                                  const Monitor& monitor);

}  // namespace facetally
