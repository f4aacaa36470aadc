#pragma once

#include <cstdint>

// Input past these is refused. docs/inputs.md lists them with the others.
namespace facetally {

inline constexpr std::int64_t kMaxPhotoPixels = 256'000'000;  // Phones reach 200 million.
inline constexpr std::int64_t kMaxPhotoBytes = 1'000'000'000;
inline constexpr std::int64_t kMaxFramePixels = 100'000'000;  // 8K video has 33 million.
inline constexpr int kMaxFaces = 2000;                        // In one photo or frame.
inline constexpr std::uintmax_t kMaxPlanBytes = 100'000'000;
inline constexpr int kMaxCovers = 2 * kMaxFaces;  // In one frame, with what only may be faces.
inline constexpr int kMaxCoverLayers = 50;        // The area of one frame's covers, in frames.
inline constexpr int kProcessNumbers = 1000;  // The processes that watch with one shared gallery.

}  // namespace facetally
