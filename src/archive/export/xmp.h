#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "facetally/archive.h"
#include "media/input/photo_metadata.h"

namespace facetally {

// The sidecar of one file: who is in it and, for a photo, where their faces are in the stored
// picture. `named` is every stretch of the file that has a name.
//
// It holds all that the `earlier` sidecar did, but for the names and regions that we put there and
// nobody has changed since; a sidecar lists those in a namespace of ours. A face that somebody else
// has named keeps that name. Nothing if `earlier` is neither empty nor XMP that can be kept whole.
// A `copy` is written to another file than `earlier`, and notes what it took from there.
std::optional<std::string> Xmp(std::span<const Stretch> named, const Orientation& orientation,
                               const std::string& earlier, bool copy = false);

// Whether it is a sidecar that we wrote or copied, to which nobody has added.
bool IsOnlyOurXmp(const std::string& sidecar);
// The names that we put in it.
std::vector<std::string> OurNamesInXmp(const std::string& sidecar);

}  // namespace facetally
