#include <unistd.h>

#include <deque>
#include <optional>

#include "cli/context.h"
#include "cli/source_report.h"
#include "render/window.h"
#include "server/web_server.h"
#include "util/module.h"
#include "util/sleep.h"

namespace facetally::cli {
namespace {

void ShowProgress(ProgressBar& bar, const std::deque<SourceReport>& reports) {
  double done_s = 0;
  double total_s = 0;
  bool endless = false;
  for (const SourceReport& report : reports) {
    done_s += report.done_s();
    total_s += report.length_s();
    endless = endless || report.length_s() == 0;
  }
  bar.Update("Running (Ctrl-C stops)", done_s, endless ? 0 : total_s);
}

void Announce(const WebServer& server) {
  Tell("Open {} in a browser. Ctrl-C stops.", server.url());
}

void CheckForPeople(const Workspace& workspace, bool has_visits) {
  const Blur blur = workspace.config().pipeline.blur;
  // The page is a way to enroll the first person. Hiding faces and telling of strangers need
  // nobody.
  if (!has_visits && blur == Blur::kNone) workspace.RequirePeople();
  if ((blur == Blur::kKnown || blur == Blur::kUnknown) && workspace.CountPeople() == 0)
    Warn({WarningKind::kOther, workspace.NobodyIsEnrolled() + ", so every face is hidden"});
}

}  // namespace

bool RunSources(Context& context, const RunArgs& args, bool narrate) {
  const Config& config = context.workspace.config();
  std::optional<http::Address> address;
  config.RequireEnvironment();
  if (args.listen || !config.server.listen.empty())
    address = http::CheckedAddress(args.listen.value_or(config.server.listen), config.server.token);
  WatchRequest request{args.sources, args.paced,  address.has_value(),
                       args.output,  args.events, args.frames};
  request.rotation = args.rotation;
  request.marks = !args.plain;
  request.visits = args.visits;
  const std::unique_ptr<Window> window = args.show ? Module<WindowModule>().open() : nullptr;
  if (window) request.display = std::bind_front(&Window::Show, window.get());

  Watch watch(context.workspace, request, context.monitor.stop);
  // Another machine's page may show what these cameras saw.
  const bool shares_history = context.workspace.gallery().in_database() && watch.has_live_source();
  const bool has_visits = address || shares_history || !args.visits.empty() ||
                          !config.mqtt.url.empty() || !config.webhooks.empty();
  CheckForPeople(context.workspace, has_visits);
  const std::vector<std::string> names = watch.names();
  std::unique_ptr<Visits> visits;
  std::optional<Service> service;
  std::optional<WebServer> server;
  if (has_visits) {
    context.workspace.packs().Models(context.monitor);
    visits = watch.FollowVisits();
  }
  if (address || shares_history) {
    Service& shown = service.emplace(context.workspace, *visits);
    shown.Show(watch);
    if (address) Announce(server.emplace(shown, *address));
  }

  // JSON goes straight to standard output, and would run into the bar.
  const bool with_bar = (args.events != "-" && args.frames != "-" && args.visits != "-") ||
                        isatty(STDOUT_FILENO) == 0;
  std::deque<SourceReport> reports;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Narrator narrator(names.size() > 1 ? names[i] + "  " : "",
                            [](const std::string& line) { Print(line); });
    watch.Observe(i, reports.emplace_back(names[i], watch.length_s(i),
                                          narrate ? std::optional(narrator) : std::nullopt, [&] {
                                            if (with_bar) ShowProgress(context.bar, reports);
                                          }));
  }
  return watch.Run(context.monitor, [&] {
    if (window && window->Serve([&] { return watch.finished(); })) watch.Stop();
  });
}

int Run(const CommonArgs& common, const RunArgs& args) {
  Context context(common, Workload::kCameras);
  const bool no_output = !args.show && args.output.empty() && args.events.empty() &&
                         args.frames.empty() && args.visits.empty();
  return RunSources(context, args, no_output) ? 0 : 1;
}

int Serve(const CommonArgs& common, const std::optional<std::string>& listen) {
  Context context(common, Workload::kCameras);
  const Config& config = context.workspace.config();
  config.RequireEnvironment();
  const std::string usual = config.server.listen.empty() ? "8080" : config.server.listen;
  const http::Address address = http::CheckedAddress(listen.value_or(usual), config.server.token);
  context.workspace.packs().Models(context.monitor);
  Visits visits(context.workspace);
  Service service(context.workspace, visits);
  const WebServer server(service, address);
  Announce(server);
  while (SleepFor(3600, context.monitor.stop)) {
  }
  return 0;
}

}  // namespace facetally::cli
