#pragma once

#include "bench/bench_options.h"
#include "bench/suite.h"
#include "workspace/workspace.h"

namespace facetally {

// Readies the video and the people, and runs one suite. It never changes the gallery.
Figures RunBenchmark(Workspace& workspace, const BenchOptions& options, const Monitor& monitor);

}  // namespace facetally
