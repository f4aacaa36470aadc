#pragma once

#include <tbb/global_control.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/interrupt.h"
#include "gallery/enroll/enroll.h"
#include "history/spool.h"

namespace facetally::cli {

// The engine's settings, with the flags on top.
// Unless it is `at_home`, they lack the config's server, broker and webhooks.
Config ConfigFrom(const CommonArgs& args, bool at_home = true);
ClipOptions ClipsFrom(const CommonArgs& args);

// What a command works with.
struct Context {
  explicit Context(const CommonArgs& args, Workload workload = Workload::kWatching,
                   bool at_home = true)
      : workspace(ConfigFrom(args, at_home), workload, DeliverWaiting, Warn, Stop().get_token()),
        thread_limit(tbb::global_control::max_allowed_parallelism, workspace.config().threads) {}
  ~Context() { workspace.packs().KeepModelsUntilExit(); }

  Workspace workspace;
  tbb::global_control thread_limit;  // For the whole process, which is ours.
  ProgressBar bar;
  Monitor monitor = bar.monitor();
};

// Parts of commands that the demo shares. They return whether all went well.
bool PrintReport(const EnrollReport& report);
// With `narrate` it prints who appears and when.
bool RunSources(Context& context, const RunArgs& args, bool narrate);

}  // namespace facetally::cli
