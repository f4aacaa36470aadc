#pragma once

#include <string>
#include <vector>

#include "workspace/workspace.h"

namespace facetally {

struct PackOverview {
  std::vector<Pack> packs;  // The one in use, and then the other named ones.
  std::string back_end;     // That ran the pack's network, if it is present; else the likely one.
};

// Downloads nothing.
PackOverview ListPacks(const Workspace& workspace);

// Downloads what the configured pack, or else the default one, lacks.
Pack FetchPack(const Config& config, const Monitor& monitor, const WarningHandler& warn);

}  // namespace facetally
