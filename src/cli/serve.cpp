#include "cli/serve.h"

#include "cli/console.h"
#include "cli/interrupt.h"
#include "core/nap.h"

namespace facetally::cli {

Serving::Serving(Workspace& workspace, GalleryWatch& watch, const http::Address& address,
                 const std::vector<std::string>& sources)
    : service_({workspace.config().gallery, workspace.config().server, workspace.enrol_options(),
                workspace.config().training},
               workspace.Models(), watch, sources, Complain),
      server_(service_, address) {
  Tell(fmt::format("Open {} in a browser. Ctrl-C stops.", server_.url()));
}

int Serve(const CommonArgs& common, const std::string& listen) {
  Workspace workspace(common);
  const http::Address address = http::CheckedAddress(listen, workspace.config().server.token);
  GalleryWatch watch = workspace.WatchGallery();
  const Serving serving(workspace, watch, address, {});
  while (Nap(3600, Stop().get_token())) {
  }
  return 0;
}

}  // namespace facetally::cli
