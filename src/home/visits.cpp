#include "home/visits.h"

#include "util/sleep.h"
#include "util/url.h"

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
    link_ = Link::kDown;
    owner_.SetOnline(name_, false);
  }
  void OnRemoved() override { owner_.Remove(index_); }

  const std::string& name() const { return name_; }
  bool online() const { return link_ == Link::kUp; }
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
    owner_.SetOnline(name_, online);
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
  people_thread_ = std::jthread([this](const std::stop_token& done) {
    while (SleepFor(0.25, done)) FollowPeople();
  });
}

Visits::~Visits() {
  for (Webhook& hook : webhooks_) hook.Stop();  // So that their last seconds pass side by side.
}

void Visits::Warn(const std::string& trouble) const {
  workspace_.Warn({WarningKind::kOther, trouble});
}

std::shared_ptr<SourceObserver> Visits::Add(std::size_t index, const std::string& name,
                                            const VisitOptions& options) {
  auto source = std::make_shared<SourceVisits>(*this, index, name, options);
  const std::scoped_lock lock(mutex_);
  sources_[index] = source;
  ShowSourcesToBroker();
  return source;
}

void Visits::Remove(std::size_t index) {
  const std::scoped_lock lock(mutex_);
  sources_.erase(index);
  ShowSourcesToBroker();
}

std::vector<std::string> Visits::SourceNames() const {
  std::vector<std::string> names;
  names.reserve(sources_.size());
  for (const auto& [index, source] : sources_) names.push_back(source->name());
  return names;
}

void Visits::ShowSourcesToBroker() {
  if (mqtt_) return mqtt_->SetCameras(SourceNames());
  if (broker_.url.empty() || sources_.empty()) return;
  mqtt_ = std::make_unique<MqttPublisher>(broker_, SourceNames(), people_,
                                          std::bind_front(&Visits::Warn, this));
  for (const auto& [index, source] : sources_) mqtt_->SetOnline(source->name(), source->online());
}

void Visits::Notify(MqttOptions broker, const std::vector<WebhookOptions>& webhooks) {
  broker.one_of_several = workspace_.gallery().in_database();
  std::list<Webhook> ended;  // Ending these takes a moment, which no source may wait for.
  std::unique_lock lock(mutex_);
  ended.swap(webhooks_);
  for (const WebhookOptions& options : webhooks) {
    const auto same = std::ranges::find(ended, options, &Webhook::options);
    same != ended.end()
        ? webhooks_.splice(webhooks_.end(), ended, same)
        : void(webhooks_.emplace_back(options, std::bind_front(&Visits::Warn, this)));
  }
  if (broker == broker_) return;
  const MqttOptions before = std::exchange(broker_, {});
  std::unique_ptr<MqttPublisher> old = std::move(mqtt_);
  lock.unlock();
  const auto place = [](const MqttOptions& options) {
    return std::tuple(options.url.empty() ? "" : PublicUrl(options.url), options.topic, options.id,
                      options.discovery_topic);
  };
  if (old && place(before) != place(broker)) old->Withdraw();
  old.reset();  // Its goodbye must come before the new one's greeting.
  lock.lock();
  broker_ = std::move(broker);
  ShowSourcesToBroker();
}

void Visits::WarnOfUnwatchedSources() const {
  const std::scoped_lock lock(mutex_);
  const std::vector<std::string> names = SourceNames();
  for (const Webhook& hook : webhooks_) {
    for (const std::string& source : hook.options().sources) {
      if (!names.empty() && std::ranges::count(names, source) == 0)
        Warn(
            fmt::format("a webhook waits for the source '{}', which is not being watched", source));
    }
  }
}

void Visits::FollowPeople() {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<const Recogniser> now = recogniser_.Get();
  if (std::exchange(people_from_, now) == now) return;
  for (const auto& [person, name] : std::exchange(people_, now->Names())) {
    if (people_.contains(person)) continue;
    for (Webhook& hook : webhooks_) hook.Withdraw(person);
  }
  if (mqtt_) mqtt_->SetPeople(people_);
}

Visit Visits::AsNamedNow(Visit visit) const {
  if (visit.person == 0) return visit;
  const auto person = people_.find(visit.person);
  if (person == people_.end())
    return {visit.id, visit.source, 0, "", visit.arrived, visit.last_seen, {}, {}, visit.liveness};
  visit.name = person->second;
  return visit;
}

void Visits::Announce(VisitEvent event) {
  FollowPeople();
  std::unique_lock lock(mutex_);
  event.visit = AsNamedNow(std::move(event.visit));
  if (mqtt_) mqtt_->Publish(event);
  for (Webhook& hook : webhooks_) hook.Post(event);
  lock.unlock();
  const std::string line = VisitEventJson(event);
  feed_.Publish(line);
  if (file_) file_->Write(line);
}

void Visits::SetOnline(const std::string& source, bool online) {
  const std::scoped_lock lock(mutex_);
  if (mqtt_) mqtt_->SetOnline(source, online);
}

std::vector<Visit> Visits::Present() const {
  std::unique_lock lock(mutex_);
  const auto sources = sources_;
  lock.unlock();
  std::vector<Visit> seen;
  for (const auto& [index, source] : sources)
    std::ranges::move(source->Present(), std::back_inserter(seen));
  lock.lock();
  std::vector<Visit> present;
  for (const Visit& visit : seen) {
    if (Visit named = AsNamedNow(visit); named.person == visit.person)
      present.push_back(std::move(named));
  }
  return present;
}

std::int64_t Visits::mqtt_dropped() const {
  const std::scoped_lock lock(mutex_);
  return mqtt_ ? mqtt_->dropped() : 0;
}

std::int64_t Visits::webhooks_dropped() const {
  const std::scoped_lock lock(mutex_);
  std::int64_t dropped = 0;
  for (const Webhook& hook : webhooks_) dropped += hook.dropped();
  return dropped;
}

bool Visits::broker_connected() const {
  const std::scoped_lock lock(mutex_);
  return mqtt_ && mqtt_->connected();
}

}  // namespace facetally
