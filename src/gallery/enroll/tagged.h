#pragma once

#include <string>
#include <vector>

#include "gallery/enroll/enroll.h"

namespace facetally {

// Enrolls everyone whom digiKam, Lightroom or the like has named in those photos, from some of
// their faces. As Enroll does, it reports what it cannot use, such as a face that is unlike the
// person's others. Throws if no photo has a named face.
EnrollReport EnrollTagged(Workspace& workspace, const std::vector<Media>& photos,
                          const Monitor& monitor);

}  // namespace facetally
