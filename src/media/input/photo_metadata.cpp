#include "media/input/photo_metadata.h"

#include <array>
#include <string_view>

#include "media/input/photo_formats.h"
#include "media/xmp_regions.h"
#include "util/fingerprint.h"
#include "util/text.h"
#include "util/time.h"

namespace facetally {
namespace {

struct Tags {
  Exiv2::ExifData exif;
  Exiv2::XmpData xmp;
  Exiv2::IptcData iptc;
  std::string colour_profile{};
  bool other_colours = false;
  cv::Size size{};

  std::string operator[](std::string_view key) const {
    const auto text_in = [&](const auto& data) {
      const auto tag = std::find_if(data.begin(), data.end(),
                                    [&](const auto& other) { return other.key() == key; });
      return tag == data.end() ? "" : tag->toString();
    };
    if (key.starts_with("Exif")) return text_in(exif);
    return key.starts_with("Xmp") ? text_in(xmp) : text_in(iptc);
  }
};

bool IsHeif(const std::string& photo) { return HeadOf(photo, 8).ends_with("ftyp"); }

// None if Exiv2 does not know the format, or finds the tags broken.
Tags TagsOf(const std::string& photo) try {
  // Exiv2 does not find the tags in every HEIF file.
  if (IsHeif(photo)) {
    const auto [exif, xmp, profile, other_colours] = ReadHeifMetadata(photo);
    Tags tags{{}, {}, {}, profile, other_colours};
    if (!exif.empty())
      Exiv2::ExifParser::decode(tags.exif, reinterpret_cast<const Exiv2::byte*>(exif.data()),
                                exif.size());
    Exiv2::XmpParser::decode(tags.xmp, xmp);
    return tags;
  }
  // Exiv2 would take a name such as http://a for an address.
  const auto image = Exiv2::ImageFactory::open(std::filesystem::absolute(photo).string());
  image->readMetadata();
  return {image->exifData(),
          image->xmpData(),
          image->iptcData(),
          ColourProfileOf(*image),
          false,
          cv::Size2d(image->pixelWidth(), image->pixelHeight())};
} catch (const std::exception&) {
  return {};
}

double DateIn(const Tags& tags) {
  // Each date, and what completes it. The moment of the shot comes first, and that of an edit last.
  constexpr auto kDates = std::to_array<std::array<const char*, 2>>(
      {{"Exif.Photo.DateTimeOriginal", "Exif.Photo.OffsetTimeOriginal"},
       {"Exif.Image.DateTimeOriginal", ""},
       {"Xmp.exif.DateTimeOriginal", ""},
       {"Xmp.photoshop.DateCreated", ""},
       {"Iptc.Application2.DateCreated", "Iptc.Application2.TimeCreated"},
       {"Exif.Photo.DateTimeDigitized", "Exif.Photo.OffsetTimeDigitized"},
       {"Xmp.xmp.CreateDate", ""},
       {"Exif.Image.DateTime", "Exif.Photo.OffsetTime"}});
  for (const auto& [date, rest] : kDates) {
    if (const double at_s = ParseDate(tags[date] + " " + tags[rest]); at_s != 0) return at_s;
  }
  return 0;
}

// Takes a big-endian number off the front.
std::uint32_t Take(std::string_view& bytes, std::size_t size) {
  std::uint32_t number = 0;
  for (const char byte : bytes.substr(0, size)) number = number << 8U | std::uint8_t(byte);
  bytes.remove_prefix(std::min(size, bytes.size()));
  return number;
}

struct HeifBox {
  std::string_view type;
  std::string_view body;
};

std::vector<HeifBox> BoxesIn(std::string_view bytes) {
  std::vector<HeifBox> boxes;
  while (bytes.size() >= 8) {
    const std::size_t size = std::max<std::size_t>(Take(bytes, 4), 8) - 4;
    boxes.push_back({bytes.substr(0, 4), bytes.substr(4, size - 4)});
    bytes.remove_prefix(std::min(size, bytes.size()));
  }
  return boxes;
}

std::string_view BoxIn(std::string_view bytes, std::string_view type) {
  const std::vector<HeifBox> boxes = BoxesIn(bytes);
  const auto box = std::ranges::find(boxes, type, &HeifBox::type);
  return box == boxes.end() ? std::string_view() : box->body;
}

Orientation Turned(Orientation turn, HeifBox property) {
  const std::uint32_t value = Take(property.body, 1);
  if (property.type == "imir") ((value & 1U) != 0 ? turn.flip_x : turn.flip_y) ^= true;
  for (std::uint32_t left = property.type == "irot" ? value & 3U : 0; left > 0; --left)
    turn = {!turn.transpose, turn.flip_y, !turn.flip_x};
  return turn;
}

// libheif tells a picture's turns only from version 1.16 on. ISO 23008-12 lists them among the
// properties of the primary item.
Orientation HeifOrientation(std::string_view head) {
  std::string_view meta = BoxIn(head, "meta");
  Take(meta, 4);
  std::string_view pitm = BoxIn(meta, "pitm");
  const std::size_t id_bytes = Take(pitm, 4) >> 24U == 0 ? 2 : 4;
  const std::uint32_t primary = Take(pitm, id_bytes);
  const std::vector<HeifBox> properties = BoxesIn(BoxIn(BoxIn(meta, "iprp"), "ipco"));
  std::string_view links = BoxIn(BoxIn(meta, "iprp"), "ipma");
  const std::uint32_t form = Take(links, 4);
  Take(links, 4);
  Orientation turn;
  while (!links.empty()) {
    const std::uint32_t item = Take(links, form >> 24U == 0 ? 2 : 4);
    for (std::uint32_t count = Take(links, 1); count > 0; --count) {
      const std::size_t number =
          (form & 1U) != 0 ? Take(links, 2) & 0x7FFFU : Take(links, 1) & 0x7FU;
      if (item != primary || number == 0 || number > properties.size()) continue;
      turn = Turned(turn, properties[number - 1]);
    }
  }
  return turn;
}

}  // namespace

Orientation OrientationOf(const std::string& photo) {
  if (IsHeif(photo)) return HeifOrientation(HeadOf(photo, 1 << 20));
  const auto lock = LockExiv2();
  const std::string tag = TagsOf(photo)["Exif.Image.Orientation"];
  const auto among = [&](std::string_view values) {
    return tag.size() == 1 && values.find(tag) != std::string_view::npos;
  };
  return {among("5678"), among("2367"), among("3478")};
}

DisplayTags DisplayTagsOf(const std::string& photo) {
  const auto lock = LockExiv2();
  const Tags tags = TagsOf(photo);
  DisplayTags display{tags.colour_profile, {}, tags.other_colours};
  for (const Exiv2::Xmpdatum& tag : tags.xmp) {
    // A panorama's shape and first view, but not its bearing or its dates.
    if (FitsPattern(
            R"(^Xmp\.GPano\.(Projection|UsePano|Cropped|FullPano|InitialView(Pitch|Roll)|Initial(Hor|Ver)|Pose(Pitch|Roll)))",
            tag.key()))
      display.by_key[tag.key()] = tag.toString();
    display.gain_map = display.gain_map || FitsPattern("hdrgm|GainMap", tag.key());
  }
  // This is how a camera says Adobe RGB.
  if (tags["Exif.Iop.InteroperabilityIndex"] == "R03") {
    for (const char* key : {"Exif.Iop.InteroperabilityIndex", "Exif.Photo.ColorSpace"})
      display.by_key[key] = tags[key];
  }
  return display;
}

std::pair<Exiv2::XmpData, cv::Size> XmpInside(const std::string& photo) {
  const Tags tags = TagsOf(photo);
  return {tags.xmp, tags.size};
}

double TakenAt(const std::string& photo) {
  const auto lock = LockExiv2();
  return DateIn(TagsOf(photo));
}

double DateInXmp(const std::string& packet) try {
  if (packet.empty()) return 0;
  const auto lock = LockExiv2();
  Tags tags;
  return Exiv2::XmpParser::decode(tags.xmp, packet) == 0 ? DateIn(tags) : 0;
} catch (const std::exception&) {
  return 0;
}

}  // namespace facetally
