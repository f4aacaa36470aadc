#include "archive/export/xmp.h"

#include <set>
#include <utility>

#include "core/detection.h"
#include "media/xmp_regions.h"
#include "util/sha256.h"

namespace facetally {
namespace {

using Names = std::vector<std::string>;

constexpr const char* kPeople = "Xmp.iptcExt.PersonInImage";
constexpr const char* kRegionInfo = "Xmp.mwg-rs.Regions";
constexpr const char* kOurPeople = "Xmp.facetally.People";
constexpr const char* kCopied = "Xmp.facetally.Copied";  // A hash of what others had written.
constexpr float kSameFace = 0.4F;  // Of overlap. Programs draw their boxes differently.

Exiv2::XmpTextValue XmpText(const std::string& text) {
  Exiv2::XmpTextValue value;
  value.value_ = text;  // Its constructor would read "type=" as an order.
  return value;
}

void AddField(XmpRegion& region, const std::string& path, const std::string& text) {
  region.fields.emplace_back(path, std::make_shared<Exiv2::XmpTextValue>(XmpText(text)));
}

XmpRegion RegionOf(const Stretch& face, const Orientation& orientation) {
  const cv::Size2f upright = face.file->size;
  const cv::Rect2f box = face.box;
  cv::Point2f centre(Centre(box).x / upright.width, Centre(box).y / upright.height);
  cv::Size2f size(box.width / upright.width, box.height / upright.height);
  if (orientation.flip_x) centre.x = 1 - centre.x;
  if (orientation.flip_y) centre.y = 1 - centre.y;
  if (orientation.transpose) {
    std::swap(centre.x, centre.y);
    std::swap(size.width, size.height);
  }
  XmpRegion region;
  AddField(region, "/mwg-rs:Name", face.names.front());
  AddField(region, "/mwg-rs:Type", "Face");
  for (const auto& [field, value] :
       {std::pair('x', centre.x), {'y', centre.y}, {'w', size.width}, {'h', size.height}})
    AddField(region, fmt::format("/mwg-rs:Area/stArea:{}", field), fmt::format("{:.5f}", value));
  AddField(region, "/mwg-rs:Area/stArea:unit", "normalized");
  return region;
}

// What other programs put in a sidecar, and then what we add.
class Sidecar {
 public:
  // Throws Exiv2's error if it cannot be read.
  explicit Sidecar(const std::string& text) : data_(ParseSidecar(text)) {
    people_ = TakeNames(kPeople);
    TakeRegions();
    const Names our_people = TakeNames(kOurPeople);
    const Names our_regions = TakeNames(kOurRegions);
    const bool all = IsWhollyOurs(text);
    copied_ = TakeNames(kCopied);
    were_ours_ = all ? people_ : our_people;
    std::erase_if(people_,
                  [&](const auto& name) { return all || std::ranges::count(our_people, name); });
    const std::size_t erased = std::erase_if(regions_, [&](const XmpRegion& region) {
      return all || std::ranges::count(our_regions, region.mark());
    });
    if (erased > 0 && regions_.empty()) Erase(kRegionInfo);
  }

  bool only_ours() const {
    return copied_ == Names{HashOfTheirs()} ||
           (!were_ours_.empty() && data_.empty() && people_.empty() && regions_.empty());
  }
  const Names& were_ours() const { return were_ours_; }

  // Before Add.
  void MarkAsCopy() { copied_ = {HashOfTheirs()}; }

  void Add(std::span<const Stretch> named, const Orientation& orientation) {
    const std::vector<XmpRegion> theirs = regions_;
    for (const Stretch& stretch : named) {
      const std::string& name = stretch.names.front();
      if (stretch.file->is_photo() && !stretch.box.empty()) {
        const XmpRegion region = RegionOf(stretch, orientation);
        const auto same = std::ranges::find_if(theirs, [&](const XmpRegion& other) {
          return !other.name().empty() && Overlap(other.area(), region.area()) > kSameFace;
        });
        if (same != theirs.end() && same->name() != name) continue;
        if (same == theirs.end()) {
          regions_.push_back(region);
          our_regions_.push_back(region.mark());
        }
        stored_ = stretch.file->size;
        if (orientation.transpose) std::swap(stored_.width, stored_.height);
      }
      if (std::ranges::count(people_, name) > 0) continue;
      people_.push_back(name);
      our_people_.push_back(name);
    }
  }

  std::optional<std::string> Text() && {
    PutNames(kPeople, people_);
    PutNames(kOurPeople, our_people_);
    PutNames(kOurRegions, our_regions_);
    PutNames(kCopied, copied_);
    PutRegions();
    std::string text;
    if (Exiv2::XmpParser::encode(text, data_, Exiv2::XmpParser::omitPacketWrapper) != 0)
      return std::nullopt;
    // Exiv2 has its own model of XMP, which a rare construct may not survive.
    Exiv2::XmpData again;
    if (Exiv2::XmpParser::decode(again, text) != 0 || again.count() < data_.count())
      return std::nullopt;
    return text;
  }

 private:
  std::string HashOfTheirs() const {
    std::multiset<std::string> lines(people_.begin(), people_.end());
    for (const XmpRegion& region : regions_) lines.insert(region.mark());
    for (const Exiv2::Xmpdatum& datum : data_) {
      if (!IsUnder(datum, kRegionInfo)) lines.insert(Unprefixed(datum.key()) + datum.toString());
    }
    std::string all;
    for (const std::string& line : lines) all += line + '\n';
    return Sha256(all);
  }

  bool Has(const std::string& key) const {
    return std::any_of(data_.begin(), data_.end(),
                       [&](const Exiv2::Xmpdatum& datum) { return IsUnder(datum, key); });
  }

  void Erase(const std::string& key) {
    for (auto datum = data_.begin(); datum != data_.end();)
      datum = IsUnder(*datum, key) ? data_.erase(datum) : std::next(datum);
  }

  Names TakeNames(const std::string& key) {
    Names names = TextsUnder(data_, key);
    Erase(key);
    return names;
  }

  void TakeRegions() {
    regions_ = RegionsUnder(data_, kRegionList);
    Erase(kRegionList);
  }

  void PutText(const std::string& key, const std::string& text) {
    const Exiv2::XmpTextValue value = XmpText(text);
    data_.add(Exiv2::XmpKey(key), &value);
  }

  void PutNames(const std::string& key, const Names& names) {
    Exiv2::XmpArrayValue bag(Exiv2::xmpBag);
    for (const std::string& name : names) bag.read(name);
    if (!names.empty()) data_.add(Exiv2::XmpKey(key), &bag);
  }

  void PutRegions() {
    if (regions_.empty()) return;
    if (!Has(kRegionSize) && !stored_.empty()) {
      PutText(fmt::format("{}/stDim:w", kRegionSize), std::to_string(stored_.width));
      PutText(fmt::format("{}/stDim:h", kRegionSize), std::to_string(stored_.height));
      PutText(fmt::format("{}/stDim:unit", kRegionSize), "pixel");
    }
    Exiv2::XmpTextValue list;
    list.setXmpArrayType(Exiv2::XmpValue::xaBag);
    data_.add(Exiv2::XmpKey(kRegionList), &list);
    for (std::size_t i = 0; i < regions_.size(); ++i) {
      for (const auto& [path, value] : regions_[i].fields)
        data_.add(Exiv2::XmpKey(fmt::format("{}[{}]{}", kRegionList, i + 1, path)), value.get());
    }
  }

  Exiv2::XmpData data_;  // All but the names and the regions.
  Names people_;
  std::vector<XmpRegion> regions_;
  Names our_people_;
  Names our_regions_;
  cv::Size stored_;
  Names were_ours_;
  Names copied_;
};

}  // namespace

std::optional<std::string> Xmp(std::span<const Stretch> named, const Orientation& orientation,
                               const std::string& earlier, bool copy) try {
  const auto lock = LockExiv2();
  Sidecar sidecar(earlier);
  if (copy) sidecar.MarkAsCopy();
  sidecar.Add(named, orientation);
  return std::move(sidecar).Text();
} catch (const std::exception&) {
  return std::nullopt;
}

bool IsOnlyOurXmp(const std::string& sidecar) try {
  const auto lock = LockExiv2();
  return Sidecar(sidecar).only_ours();
} catch (const std::exception&) {
  return false;
}

std::vector<std::string> OurNamesInXmp(const std::string& sidecar) try {
  const auto lock = LockExiv2();
  return Sidecar(sidecar).were_ours();
} catch (const std::exception&) {
  return {};
}

}  // namespace facetally
