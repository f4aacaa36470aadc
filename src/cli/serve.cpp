#include "cli/serve.h"

#include "util/sleep.h"

namespace facetally::cli {
Serving::Serving(Context& context, const http::Address& address, Visits& visits, Watch* watch)
    : service_(context.workspace, visits) {
  if (watch != nullptr) service_.Show(*watch);
  Tell(
      fmt::format("Open {} in a browser. Ctrl-C stops.", server_.emplace(service_, address).url()));
}

int Serve(const CommonArgs& common, const std::optional<std::string>& listen) {
  Context context(common, Workload::kCameras);
  const Config& config = context.workspace.config();
  config.RequireEnvironment();
  const std::string usual = config.server.listen.empty() ? "8080" : config.server.listen;
  const http::Address address = http::CheckedAddress(listen.value_or(usual), config.server.token);
  context.workspace.packs().Models(context.monitor);
  Visits visits(context.workspace);
  const Serving serving(context, address, visits, nullptr);
  while (SleepFor(3600, context.monitor.stop)) {
  }
  return 0;
}

}  // namespace facetally::cli
