#include "media/input/companions.h"

#include <map>

#include "media/input/demuxer.h"
#include "media/input/photo.h"
#include "util/text.h"

namespace facetally {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kLongestLiveS = 4;

// A folder, and a name in it without its extension, both in lower case.
using Stem = std::pair<fs::path, std::string>;

Stem StemOf(const fs::path& file) { return {Lower(file.parent_path()), Lower(file.stem())}; }

std::string Without(std::string name, std::string_view ending) {
  if (name.ends_with(ending)) name.resize(name.size() - ending.size());
  return name;
}

// Where the original would be, if this were a small copy.
std::vector<Stem> OriginalsOf(const Stem& copy) {
  const auto& [folder, name] = copy;
  const std::string plain = Without(Without(Without(name, "_proxy"), ".proxy"), "-proxy");
  std::vector<Stem> places;
  if (plain != name) places.emplace_back(folder, plain);
  if (folder.filename() == "proxy" || folder.filename() == "proxies")
    places.emplace_back(folder.parent_path(), plain);
  // Sony: CLIP/C0001.MP4 has SUB/C0001S03.MP4 and THMBNL/C0001T01.JPG.
  if ((folder.filename() == "sub" || folder.filename() == "thmbnl") &&
      FitsPattern(R"(.[st]\d\d$)", name))
    places.emplace_back(folder.parent_path() / "clip", name.substr(0, name.size() - 3));
  // Insta360: VID_20240101_120000_00_001 has LRV_20240101_120000_11_001, or _01_001.
  if (FitsPattern(R"(^lrv_\d+_\d+_\d\d_\d{3}$)", name)) {
    places.emplace_back(folder, fmt::format("vid{}00{}", name.substr(3, name.size() - 9),
                                            name.substr(name.size() - 4)));
  }
  return places;
}

// A clip with a photo's name may also be a film with its poster. Apple marks the clips of Live
// Photos; one that has lost the mark is still short, and named as a phone names it.
bool IsLiveClip(const std::string& clip) {
  bool live = false;
  FailureOf([&] {
    const Demuxer demuxer(clip, {.self_contained = true}, {});
    const AVFormatContext& input = demuxer.input();
    const bool brief = input.duration > 0 && input.duration <= kLongestLiveS * AV_TIME_BASE;
    live = av_dict_get(input.metadata, "com.apple.quicktime.content.identifier", nullptr, 0) !=
               nullptr ||
           (brief && FitsPattern(R"(\.mov$|\.mp$|(^|/)(mv)?img_[^/]*$)", clip));
  });
  return live;
}

}  // namespace

std::set<std::string> CompanionsAmong(const std::vector<std::string>& files) {
  std::multimap<Stem, std::string> by_place;
  for (const std::string& file : files) by_place.emplace(StemOf(file), file);
  const auto holds = [&](const Stem& place, bool photo, const std::string& besides) {
    const auto [first, last] = by_place.equal_range(place);
    return std::any_of(first, last, [&](const auto& other) {
      return other.second != besides && IsPhoto(other.second) == photo;
    });
  };
  std::set<std::string> companions;
  for (const auto& [place, file] : by_place) {
    bool accompanies = false;
    for (const Stem& original : OriginalsOf(place))
      accompanies = accompanies || holds(original, false, file);
    // Google's is PXL_1.MP beside PXL_1.MP.jpg, and a download from iCloud may add _HEVC.
    const bool has_photo = holds({place.first, Without(place.second, "_hevc")}, true, file) ||
                           holds({place.first, place.second + ".mp"}, true, file);
    if (accompanies || (has_photo && !IsPhoto(file) && IsLiveClip(file))) companions.insert(file);
  }
  return companions;
}

}  // namespace facetally
