#include <unistd.h>

#include <optional>

#include "archive/folders.h"
#include "cli/context.h"
#include "cli/source_report.h"
#include "render/window.h"
#include "server/web_server.h"

namespace facetally::cli {
namespace {

using Reports = std::vector<std::shared_ptr<SourceReport>>;

void ShowProgress(ProgressBar& bar, const Reports& reports) {
  double done_s = 0;
  double total_s = 0;
  bool endless = false;
  for (const std::shared_ptr<SourceReport>& report : reports) {
    done_s += report->done_s();
    total_s += report->length_s();
    endless = endless || report->length_s() == 0;
  }
  bar.Update("Running (Ctrl-C stops)", done_s, endless ? 0 : total_s);
}

// The bar may be null. `reports` gets those of the request's sources.
void ReportToTerminal(Watch& watch, bool narrate, ProgressBar* bar, Reports& reports) {
  watch.Observe([&watch, narrate, bar, &reports](const WatchedSource& source) {
    const bool requested = source.index < watch.size();
    const Narrator narrator(watch.size() > 1 || !requested ? source.name + "  " : "",
                            [](const std::string& line) { Print(line); });
    auto report = std::make_shared<SourceReport>(source.name, source.length_s,
                                                 narrate ? std::optional(narrator) : std::nullopt,
                                                 [bar, &reports] {
                                                   if (bar != nullptr) ShowProgress(*bar, reports);
                                                 });
    if (requested) reports.push_back(report);
    return report;
  });
}

void CheckForPeople(const Workspace& workspace, bool has_visits) {
  const Blur blur = workspace.config().pipeline.blur;
  // The page is a way to enroll the first person. Hiding faces and telling of strangers need
  // nobody.
  if (!has_visits && blur == Blur::kNone) workspace.RequirePeople();
  if ((blur == Blur::kKnown || blur == Blur::kUnknown) && workspace.CountPeople() == 0)
    Warn({WarningKind::kOther, workspace.NobodyIsEnrolled() + ", so every face is hidden"});
}

// All that may go with a watch besides its outputs, each part as far as it is wanted.
class Household {
 public:
  Household(Context& context, Watch& watch, bool keeps_history, bool follows_settings,
            bool watches_saved, const std::optional<http::Address>& address) {
    Workspace& workspace = context.workspace;
    workspace.packs().Models(context.monitor);
    visits_ = watch.FollowVisits();
    if (keeps_history) views_.emplace(workspace, watch, *visits_);
    if (follows_settings) follower_.emplace(workspace, watch, *visits_, watches_saved);
    visits_->WarnOfUnwatchedSources();
    if (!address || !views_) return;
    service_.emplace(workspace, *visits_, *views_, follower_ ? &*follower_ : nullptr);
    Tell("Open {} in a browser. Ctrl-C stops.", server_.emplace(*service_, *address).url());
  }

 private:
  std::unique_ptr<Visits> visits_;
  std::optional<LiveViews> views_;
  std::optional<SettingsFollower> follower_;
  std::optional<Service> service_;
  std::optional<WebServer> server_;
};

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
  const SavedSettings saved = args.sources.empty() ? ReadSavedSettings(config) : SavedSettings();
  request.open_ended = !saved.sources.empty();
  const std::unique_ptr<Window> window = args.show ? std::make_unique<Window>() : nullptr;
  if (window) request.display = std::bind_front(&Window::Show, window.get());

  Reports reports;
  Watch watch(context.workspace, request, context.monitor.stop);
  // Another process's page may show what these cameras saw.
  const bool keeps_history = address || request.open_ended ||
                             (context.workspace.gallery().in_database() && watch.has_live_source());
  const bool has_visits = keeps_history || !args.visits.empty() || !config.mqtt.url.empty() ||
                          !config.webhooks.empty() || !saved.mqtt.url.empty() ||
                          !saved.webhooks.empty();
  // Going through a file must not ring the house's bells.
  const bool follows_settings = args.sources.empty() || (address && watch.has_live_source());
  CheckForPeople(context.workspace, has_visits);
  // JSON goes straight to standard output, and would run into the bar.
  const bool with_bar = (args.events != "-" && args.frames != "-" && args.visits != "-") ||
                        isatty(STDOUT_FILENO) == 0;
  ReportToTerminal(watch, narrate, with_bar ? &context.bar : nullptr, reports);
  std::optional<Household> household;
  const auto is_chosen = [&](const SourceConfig& camera) {
    return std::ranges::count(args.sources, camera.name) > 0;
  };
  const bool watches_saved = follows_settings && keeps_history &&
                             std::ranges::none_of(ReadSavedSettings(config).sources, is_chosen);
  if (has_visits)
    household.emplace(context, watch, keeps_history, follows_settings, watches_saved, address);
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
  RequireFolders(config);
  Reports none;
  Watch watch(context.workspace,
              {.sources = {}, .unhurried = true, .open_ended = true, .of_config = false},
              context.monitor.stop);
  ReportToTerminal(watch, /*narrate=*/false, nullptr, none);
  const Household household(context, watch, /*keeps_history=*/true, /*follows_settings=*/true,
                            /*watches_saved=*/true, address);
  watch.Run(context.monitor);
  return 0;
}

}  // namespace facetally::cli
