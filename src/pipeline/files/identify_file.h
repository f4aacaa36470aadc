#pragma once

#include "pipeline/files/batch.h"
#include "pipeline/results.h"
#include "recognition/recogniser_slot.h"

namespace facetally {

// Throws if the photo or the clip cannot be read, or is a live source.
Identities IdentifyFile(const Media& file, const MediaReader& reader,
                        const RecogniserSlot& recogniser, const Progress& progress);

}  // namespace facetally
