#pragma once

#include "archive/indexing.h"

namespace facetally::cli {

// Has the parts read by the workers of the Dask scheduler at that address. Dask's client is Python,
// so it runs as a second process: facetally._cluster_pipe, which describes what the two exchange.
PartReader OnCluster(const std::string& address);

}  // namespace facetally::cli
