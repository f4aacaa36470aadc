#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "gallery/enroll/enroll.h"
#include "pipeline/results.h"

namespace facetally {

// Who is in one photo or clip. Throws if it cannot be read.
Identities Identify(Workspace& workspace, const Media& file, const ClipOptions& clips,
                    const Monitor& monitor);

struct FileIdentities {
  std::string file;  // As it may be shown.
  Identities found{};
  std::optional<Error> failure{};  // Which names the file.
  bool in_memory = false;
};

// The same for many, in which a folder stands for what is in it. `deliver` gets each file in turn.
// A folder that gives nothing comes first, as a failure without a file.
void IdentifyAll(Workspace& workspace, const std::vector<Media>& sources, const ClipOptions& clips,
                 const Monitor& monitor, const std::function<void(const FileIdentities&)>& deliver);

// The most prominent face in a photo or a clip. Throws if it has none.
FaceTemplate MainFaceOf(Workspace& workspace, const Media& file, const Monitor& monitor);

// A face that was found before, or else the most prominent one of a photo or a clip.
using FaceOrMedia = std::variant<FaceTemplate, Media>;

// The distance between two. It needs no gallery.
float Compare(Workspace& workspace, const FaceOrMedia& first, const FaceOrMedia& second,
              const Monitor& monitor);

}  // namespace facetally
