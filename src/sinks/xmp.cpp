#include "sinks/xmp.h"

#include <glib.h>

#include <set>

#include "core/detection.h"
#include "core/text.h"

namespace facetally {
namespace {

constexpr std::string_view kXmpToolkit = R"(x:xmptk="facetally")";

constexpr std::string_view kXmpDocument = R"(<?xml version="1.0" encoding="UTF-8"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/" {}>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about=""
 xmlns:Iptc4xmpExt="http://iptc.org/std/Iptc4xmpExt/2008-02-29/"
 xmlns:mwg-rs="http://www.metadataworkinggroup.com/schemas/regions/"
 xmlns:stDim="http://ns.adobe.com/xap/1.0/sType/Dimensions#"
 xmlns:stArea="http://ns.adobe.com/xmp/sType/Area#">
<Iptc4xmpExt:PersonInImage><rdf:Bag>
{}</rdf:Bag></Iptc4xmpExt:PersonInImage>
{}</rdf:Description>
</rdf:RDF>
</x:xmpmeta>
)";

constexpr std::string_view kXmpRegions = R"(<mwg-rs:Regions rdf:parseType="Resource">
<mwg-rs:AppliedToDimensions stDim:w="{}" stDim:h="{}" stDim:unit="pixel"/>
<mwg-rs:RegionList><rdf:Bag>
{}</rdf:Bag></mwg-rs:RegionList>
</mwg-rs:Regions>
)";

constexpr std::string_view kXmpRegion = R"(<rdf:li rdf:parseType="Resource">
<mwg-rs:Name>{}</mwg-rs:Name><mwg-rs:Type>Face</mwg-rs:Type>
<mwg-rs:Area stArea:x="{:.5f}" stArea:y="{:.5f}" stArea:w="{:.5f}" stArea:h="{:.5f}" stArea:unit="normalized"/>
</rdf:li>
)";

std::string AsXml(const std::string& text) {
  const std::unique_ptr<char, decltype(&g_free)> escaped(g_markup_escape_text(text.c_str(), -1),
                                                         g_free);
  return escaped.get();
}

}  // namespace

std::string Xmp(std::span<const Stretch> stretches) {
  std::set<std::string> names;
  std::string regions;
  cv::Size2f size;
  for (const Stretch& stretch : stretches) {
    names.insert(stretch.names.begin(), stretch.names.end());
    if (!stretch.file->is_photo() || stretch.names.empty()) continue;
    size = stretch.file->size;
    const cv::Rect2f box = stretch.box;
    regions +=
        fmt::format(kXmpRegion, AsXml(stretch.names.front()), Centre(box).x / size.width,
                    Centre(box).y / size.height, box.width / size.width, box.height / size.height);
  }
  std::string people;
  for (const std::string& name : names) people += fmt::format("<rdf:li>{}</rdf:li>\n", AsXml(name));
  return fmt::format(
      kXmpDocument, kXmpToolkit, people,
      regions.empty() ? "" : fmt::format(kXmpRegions, size.width, size.height, regions));
}

bool IsOurXmp(std::string_view head) { return head.find(kXmpToolkit) != std::string_view::npos; }

}  // namespace facetally
