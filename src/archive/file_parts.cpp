#include "archive/file_parts.h"

#include <cmath>
#include <filesystem>

namespace facetally {
namespace {

constexpr double kPartS = 300;
constexpr double kMostParts = 10'000;  // Of a file that claims to last for years.
// A smaller file is not opened to ask for its length.
constexpr std::uintmax_t kLeastBytesToSplit = 1 << 20;

}  // namespace

std::vector<TimeSpan> PartsOf(const Media& file) {
  SourceInfo info;
  std::error_code ignored;
  if (!file.is_photo() && std::filesystem::file_size(file.source, ignored) >= kLeastBytesToSplit) {
    // What is wrong with it is told when it is read.
    FailureOf([&] { info = OpenSource(file.source, {.self_contained = true}, {})->info(); });
  }
  const double count = info.seeks_quickly ? std::round(info.duration_s / kPartS) : 1;
  std::vector<TimeSpan> parts(1);
  for (int i = 1; i < count && count <= kMostParts; ++i) {
    parts.back().end_s = i * kPartS;
    parts.push_back({i * kPartS});
  }
  return parts;
}

void AppendPart(FileTracks& whole, FileTracks part) {
  if (!whole.damage) whole.damage = part.damage;
  if (part.file.size.empty()) return;  // The file ends before it.
  whole.file.length_s = part.file.length_s;
  const std::int64_t last = whole.tracks.empty() ? 0 : NumberOf(whole.tracks.back().id);
  const auto renumbered = [&](TrackId track) { return TrackId{last + 1 + NumberOf(track)}; };
  for (WholeTrack& track : part.tracks) {
    track.id = renumbered(track.id);
    for (const TrackId other : std::exchange(track.beside, {}))
      track.beside.insert(renumbered(other));
    whole.tracks.push_back(std::move(track));
  }
}

}  // namespace facetally
