#include "media/xmp_regions.h"

#include <fmt/format.h>
#include <glib.h>

#include <utility>

namespace facetally {

std::string XmpRegion::operator[](std::string_view field) const {
  for (const auto& [path, value] : fields) {
    if (Unprefixed(path) == field) return value->toString();
  }
  return "";
}

cv::Rect2f XmpRegion::area() const {
  const auto number = [&](char field) {
    return static_cast<float>(
        g_ascii_strtod((*this)[fmt::format("/Area/{}", field)].c_str(), nullptr));
  };
  return {number('x') - number('w') / 2, number('y') - number('h') / 2, number('w'), number('h')};
}

std::string XmpRegion::mark() const {
  const cv::Rect2f box = area();
  return fmt::format("{:.4f} {:.4f} {:.4f} {:.4f} {}", box.x, box.y, box.width, box.height, name());
}

Exiv2::XmpData ParseSidecar(const std::string& text) {
  Exiv2::XmpProperties::registerNs("urn:facetally:xmp/", "facetally");
  Exiv2::XmpData data;
  if (text.find_first_not_of(" \t\r\n") == std::string::npos) return data;
  if (text.find("http://www.w3.org/1999/02/22-rdf-syntax-ns#") == std::string::npos ||
      Exiv2::XmpParser::decode(data, text) != 0)
    throw std::invalid_argument("not XMP");
  return data;
}

bool IsWhollyOurs(const std::string& text) {
  return text.find(R"(x:xmptk="facetally")") != std::string::npos;
}

std::string Unprefixed(std::string path) {
  for (std::size_t colon = 0; (colon = path.find(':')) != std::string::npos;) {
    const std::size_t part = path.rfind('/', colon) + 1;
    path.erase(part, colon + 1 - part);
  }
  return path;
}

bool IsUnder(const Exiv2::Xmpdatum& datum, const std::string& key) {
  const std::string path = Unprefixed(datum.key());
  const std::string top = Unprefixed(key);
  return path == top || path.starts_with(top + '/') || path.starts_with(top + '[');
}

std::vector<std::string> TextsUnder(const Exiv2::XmpData& data, const std::string& key) {
  std::vector<std::string> texts;
  for (const Exiv2::Xmpdatum& datum : data) {
    if (!IsUnder(datum, key) || datum.key().find('?') != std::string::npos) continue;
    const bool single = datum.typeId() == Exiv2::xmpText;
    if (single && datum.count() > 0) texts.push_back(datum.toString());
    for (int i = 0; !single && std::cmp_less(i, datum.count()); ++i)
      texts.push_back(datum.toString(i));
  }
  return texts;
}

std::vector<XmpRegion> RegionsUnder(const Exiv2::XmpData& data, const std::string& key) {
  std::vector<XmpRegion> regions;
  std::string item;
  for (const Exiv2::Xmpdatum& datum : data) {
    const std::string path = datum.key();
    const std::size_t end = path.find(']') + 1;
    if (!IsUnder(datum, key) || end == 0) continue;
    if (std::exchange(item, path.substr(0, end)) != path.substr(0, end)) regions.emplace_back();
    regions.back().fields.emplace_back(path.substr(end), datum.value().clone().release());
  }
  return regions;
}

}  // namespace facetally
