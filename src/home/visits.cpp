#include "home/visits.h"

#include "util/sleep.h"

namespace facetally {

class Visits::SourceVisits : public SourceObserver {
 public:
  SourceVisits(Visits& owner, std::size_t index, const std::string& name,
               const VisitOptions& options)
      : owner_(owner),
        index_(index),
        name_(name),
        tracker_(name, owner.workspace_.recogniser().ProcessNumber(), options,
                 owner.workspace_.packs().Models().distances(),
                 [this](const VisitEvent& event) { news_.push_back(event); }) {}

  void OnFrame(const FrameResult& result) override {
    if (owner_.file_) owner_.file_->Begin();
    SetOnline(true);
    Step([&] {
      tracker_.Update(result);
      for (const FaceResult& face : result.faces) TellVisitOf(face.track);
    });
  }
  void OnEvent(const Event& event) override {
    if (event.kind != EventKind::kLeft) return;
    Step([&] {
      tracker_.End(event);
      TellVisitOf(event.track.id);
    });
  }
  void OnGap(const Moment& moment) override {
    Step([&] { tracker_.Wait(moment); });
  }
  void Finish() override {
    Step([&] { tracker_.Close(); });
  }

  void OnOutage(const std::optional<Error>& trouble) override {
    in_outage_ = trouble.has_value();
    if (trouble) FailureOf([&] { SetOnline(false); });  // A broken file is the sink's to report.
  }
  void OnEnded(const SourceOutcome& outcome) override {
    OnOutage(outcome.failure);
    if (owner_.mqtt_) owner_.mqtt_->SetOnline(name_, false);
  }

  std::vector<Visit> Present() const {
    const std::scoped_lock lock(mutex_);
    return tracker_.Present();
  }

 private:
  enum class Link : std::uint8_t { kNew, kUp, kDown };

  void TellVisitOf(TrackId track) const {
    const std::optional<Visit> visit = tracker_.VisitOf(track);
    if (visit && owner_.track_listener_) owner_.track_listener_(index_, track, *visit);
  }

  // The news goes out after the lock, since its file may be slow.
  void Step(const std::function<void()>& work) {
    std::unique_lock lock(mutex_);
    work();
    const std::vector<VisitEvent> news = std::exchange(news_, {});
    lock.unlock();
    for (const VisitEvent& event : news) owner_.Announce(event);
  }

  void SetOnline(bool online) {
    // Frames from before an outage may still be on their way, and must not end it.
    if (online && in_outage_) return;
    const Link now = online ? Link::kUp : Link::kDown;
    const Link before = link_.exchange(now);
    if (before == now) return;
    if (owner_.mqtt_) owner_.mqtt_->SetOnline(name_, online);
    if (before == Link::kNew && online) return;
    owner_.Announce({online ? VisitEventKind::kUp : VisitEventKind::kDown,
                     std::chrono::system_clock::now(),
                     {0, name_}});
  }

  Visits& owner_;
  const std::size_t index_;
  const std::string name_;
  std::atomic<Link> link_ = Link::kNew;
  std::atomic<bool> in_outage_ = false;
  mutable std::mutex mutex_;
  std::vector<VisitEvent> news_;
  VisitTracker tracker_;
};

Visits::Visits(Workspace& workspace)
    : workspace_(workspace), recogniser_(workspace.recogniser().Live()) {
  FollowPeople();
}

Visits::Visits(Workspace& workspace, const std::vector<SourceConfig>& sources,
               const std::function<std::shared_ptr<LineWriter>()>& open_file)
    : Visits(workspace) {
  const Config& config = workspace.config();
  std::vector<std::string> names;
  std::ranges::transform(sources, std::back_inserter(names), &SourceConfig::name);
  const auto warn = [this](const std::string& trouble) {
    workspace_.Warn({WarningKind::kOther, trouble});
  };
  MqttOptions broker = config.mqtt;
  broker.one_of_several = workspace.gallery().in_database();
  if (!broker.url.empty()) mqtt_.emplace(broker, names, people_, warn);
  for (const WebhookOptions& hook : config.webhooks) {
    for (const std::string& source : hook.sources) {
      if (std::ranges::count(names, source) == 0)
        warn(
            fmt::format("a webhook waits for the source '{}', which is not being watched", source));
    }
    webhooks_.emplace_back(hook, warn);
  }
  file_ = open_file();
  for (std::size_t i = 0; i < names.size(); ++i)
    sources_.push_back(std::make_unique<SourceVisits>(*this, i, names[i], sources[i].visits));
  people_thread_ = std::jthread([this](const std::stop_token& done) {
    while (SleepFor(0.25, done)) FollowPeople();
  });
}

Visits::~Visits() {
  for (Webhook& hook : webhooks_) hook.Stop();  // So that their last seconds pass side by side.
}

SourceObserver& Visits::observer(std::size_t source) { return *sources_.at(source); }

void Visits::FollowPeople() {
  const std::scoped_lock lock(people_mutex_);
  const std::shared_ptr<const Recogniser> now = recogniser_.Get();
  if (std::exchange(people_from_, now) == now) return;
  for (const auto& [person, name] : std::exchange(people_, now->Names())) {
    if (people_.contains(person)) continue;
    for (Webhook& hook : webhooks_) hook.Withdraw(person);
  }
  if (mqtt_) mqtt_->SetPeople(people_);
}

Visit Visits::AsNamedNow(Visit visit) const {
  const std::scoped_lock lock(people_mutex_);
  if (visit.person == 0) return visit;
  const auto person = people_.find(visit.person);
  if (person == people_.end())
    return {visit.id, visit.source, 0, "", visit.arrived, visit.last_seen, {}, {}, visit.liveness};
  visit.name = person->second;
  return visit;
}

void Visits::Announce(VisitEvent event) {
  FollowPeople();
  event.visit = AsNamedNow(std::move(event.visit));
  if (mqtt_) mqtt_->Publish(event);
  for (Webhook& hook : webhooks_) hook.Post(event);
  const std::string line = VisitEventJson(event);
  feed_.Publish(line);
  if (file_) file_->Write(line);
}

std::vector<Visit> Visits::Present() const {
  std::vector<Visit> all;
  for (const std::unique_ptr<SourceVisits>& source : sources_) {
    for (const Visit& visit : source->Present()) {
      if (Visit named = AsNamedNow(visit); named.person == visit.person)
        all.push_back(std::move(named));
    }
  }
  return all;
}

std::int64_t Visits::webhooks_dropped() const {
  std::int64_t dropped = 0;
  for (const Webhook& hook : webhooks_) dropped += hook.dropped();
  return dropped;
}

}  // namespace facetally
