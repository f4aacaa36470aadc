#include "media/input/tagged_faces.h"

#include <glib.h>

#include <fstream>
#include <sstream>

#include "media/input/photo_metadata.h"
#include "media/input/source_name.h"
#include "media/xmp_regions.h"
#include "util/staged_file.h"
#include "util/text.h"

namespace facetally {
namespace {

constexpr const char* kMicrosoftRegions = "Xmp.MP.RegionInfo/MPRI:Regions";
constexpr std::uintmax_t kMostSidecarBytes = 64 << 20;

// What tools call a face that has no name.
bool IsPlaceholder(const std::string& name) {
  return FitsPattern(R"(^\s*(unknown|unconfirmed|ignored|)\s*\z)", name);
}

// Its left, top, width and height, with commas.
cv::Rect2f MicrosoftArea(const std::string& text) {
  std::istringstream numbers(Replaced(text, ",", " "));
  numbers.imbue(std::locale::classic());
  cv::Rect2f area;
  return numbers >> area.x >> area.y >> area.width >> area.height ? area : cv::Rect2f();
}

// In the stored picture.
std::vector<TaggedFace> FacesIn(const Exiv2::XmpData& xmp) {
  const std::vector<std::string> ours = TextsUnder(xmp, kOurRegions);
  std::vector<TaggedFace> faces;
  for (const XmpRegion& region : RegionsUnder(xmp, kRegionList)) {
    if (FitsPattern(R"(^(face)?\z)", region["/Type"]) &&
        std::ranges::count(ours, region.mark()) == 0)
      faces.push_back({region.name(), region.area()});
  }
  if (faces.empty()) {  // Tools that write both kinds give each face in both.
    for (const XmpRegion& region : RegionsUnder(xmp, kMicrosoftRegions))
      faces.push_back({region["/PersonDisplayName"], MicrosoftArea(region["/Rectangle"])});
  }
  std::erase_if(faces, [](const TaggedFace& face) {
    return IsPlaceholder(face.name) || !(face.area.width > 0 && face.area.height > 0);
  });
  return faces;
}

// Some tools give the regions of a photo that lies on its side as it is shown, and say so by the
// size that they apply to.
bool AreUprightAlready(const Exiv2::XmpData& xmp, cv::Size stored) {
  const auto side = [&](const char* field) {
    const std::vector<std::string> texts =
        TextsUnder(xmp, fmt::format("{}/{}", kRegionSize, field));
    return texts.empty() ? 0 : g_ascii_strtod(texts.front().c_str(), nullptr);
  };
  return (side("w") - side("h")) * (stored.width - stored.height) < 0;
}

cv::Rect2f Upright(cv::Rect2f area, const Orientation& orientation) {
  if (orientation.transpose) area = {area.y, area.x, area.height, area.width};
  if (orientation.flip_x) area.x = 1 - area.br().x;
  if (orientation.flip_y) area.y = 1 - area.br().y;
  return area;
}

}  // namespace

std::filesystem::path SidecarNamed(const std::string& name) {
  using std::filesystem::exists;
  return !exists(name + ".xmp") && exists(name + ".XMP") ? name + ".XMP" : name + ".xmp";
}

std::string SidecarText(const std::filesystem::path& file) {
  if (!WouldReplaceData(file)) return "";
  RequireReadableFile(file);
  std::ostringstream text;
  if (file_size(file) > kMostSidecarBytes ||
      !(text << std::ifstream(file, std::ios::binary).rdbuf()))
    throw BadInput("cannot read {}", file.string());
  return text.str();
}

std::array<std::filesystem::path, 2> SidecarsOf(const std::filesystem::path& file) {
  return {SidecarNamed(file.parent_path() / file.stem()), SidecarNamed(file)};
}

std::vector<TaggedFace> TaggedFacesOf(const std::string& photo) {
  std::unique_lock lock = LockExiv2();
  const auto [inside, stored] = XmpInside(photo);
  Exiv2::XmpData xmp = inside;
  // The later goes first. A sidecar with regions is newer than the photo's own.
  for (const std::filesystem::path& sidecar : SidecarsOf(photo)) {
    const std::string text = SidecarText(sidecar);
    try {
      const Exiv2::XmpData beside = ParseSidecar(text);
      if (!IsWhollyOurs(text) && !FacesIn(beside).empty()) xmp = beside;
    } catch (const std::exception&) {
      throw BadInput("{} cannot be read as XMP", sidecar.string());
    }
  }
  std::vector<TaggedFace> faces = FacesIn(xmp);
  const bool upright = AreUprightAlready(xmp, stored);
  lock.unlock();
  if (faces.empty()) return faces;
  const Orientation orientation = OrientationOf(photo);
  if (orientation.transpose && upright) return faces;
  for (TaggedFace& face : faces) face.area = Upright(face.area, orientation);
  return faces;
}

}  // namespace facetally
