#include "cli/serve.h"

#include "core/sleep.h"

namespace facetally::cli {
namespace {

Workspace& WithModels(Context& context) {
  context.workspace.Models(context.monitor);
  return context.workspace;
}

}  // namespace

Serving::Serving(Context& context, const http::Address& address,
                 const std::vector<std::string>& sources)
    : service_(WithModels(context), sources), server_(service_, address) {
  Tell(fmt::format("Open {} in a browser. Ctrl-C stops.", server_.url()));
}

int Serve(const CommonArgs& common, const std::string& listen) {
  Context context(common);
  const Serving serving(context,
                        http::CheckedAddress(listen, context.workspace.config().server.token), {});
  while (SleepFor(3600, context.monitor.stop)) {
  }
  return 0;
}

}  // namespace facetally::cli
