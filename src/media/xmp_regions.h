#pragma once

#include <memory>
#include <opencv2/core/types.hpp>
#include <string>
#include <vector>

#include "media/exiv2.h"

// Reading the face regions of XMP, for whoever holds LockExiv2.
namespace facetally {

// As the Metadata Working Group defines them.
inline constexpr const char* kRegionSize = "Xmp.mwg-rs.Regions/mwg-rs:AppliedToDimensions";
inline constexpr const char* kRegionList = "Xmp.mwg-rs.Regions/mwg-rs:RegionList";
// The marks of those that facetally added.
inline constexpr const char* kOurRegions = "Xmp.facetally.Regions";

// One item of a list of regions.
struct XmpRegion {
  // By path in it.
  std::vector<std::pair<std::string, std::shared_ptr<const Exiv2::Value>>> fields;

  std::string operator[](std::string_view field) const;  // By its path without prefixes.
  std::string name() const { return (*this)["/Name"]; }
  cv::Rect2f area() const;  // In fractions of the stored picture.
  // Tells it from any other, and from itself after an edit.
  std::string mark() const;
};

// Nothing for a blank text. Throws if it is not XMP.
Exiv2::XmpData ParseSidecar(const std::string& text);
// Version 0.2 wrote whole sidecars, and marked only their top. A program that edits one puts its
// own mark there.
bool IsWhollyOurs(const std::string& text);

// A path without the prefixes of its parts, which each writer chooses for itself.
std::string Unprefixed(std::string path);
bool IsUnder(const Exiv2::Xmpdatum& datum, const std::string& key);
std::vector<std::string> TextsUnder(const Exiv2::XmpData& data, const std::string& key);
std::vector<XmpRegion> RegionsUnder(const Exiv2::XmpData& data, const std::string& key);

// The XMP inside a photo, and the size of its stored picture if that is known.
std::pair<Exiv2::XmpData, cv::Size> XmpInside(const std::string& photo);

}  // namespace facetally
