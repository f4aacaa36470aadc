#include "home/mqtt/publisher.h"

#include "util/json.h"
#include "util/time.h"

namespace facetally {
namespace {

// A home has few. The people of a big gallery would swamp Home Assistant.
constexpr std::ptrdiff_t kMostPeopleDevices = 200;

}  // namespace

MqttPublisher::MqttPublisher(const MqttOptions& options, const std::vector<std::string>& sources,
                             const People& people,
                             std::function<void(const std::string&)> on_trouble)
    : discovery_(options),
      discoverable_(options.discovery),
      one_of_several_(options.one_of_several) {
  {
    const std::scoped_lock lock(mutex_);
    people_ = people;  // Before any retained message can be taken for a removed person's.
    std::vector<std::string> topics = SweptTopics(discovery_);
    topics.push_back(discovery_.BirthTopic());
    client_ = std::make_unique<MqttClient>(
        options, MqttClient::OwnTopics{discovery_.StatusTopic(), discovery_.EchoTopic()},
        MqttClient::Listener{std::move(topics), std::bind_front(&MqttPublisher::OnMessage, this),
                             [this] { OnConnected(); },
                             [tell = std::move(on_trouble)](const std::string& trouble) {
                               tell(trouble + ". Trying again until it works");
                             }});
    ShowCameras(sources);
  }
  SetPeople(people);
}

MqttPublisher::~MqttPublisher() { client_->Stop(); }

void MqttPublisher::ShowCameras(const std::vector<std::string>& sources) {
  const std::map<std::string, std::string> ids = CameraIds(sources);
  for (const auto& [source, camera] : cameras_) {
    if (ids.contains(source) && ids.at(source) == camera.slug) continue;
    client_->Retain(discovery_.CameraDevice(camera.slug, source).first, "");
    for (const char* leaf : {"status", "state", "face"})
      client_->Retain(discovery_.CameraTopic(camera.slug, leaf), "");
  }
  std::erase_if(cameras_, [&](const auto& camera) { return !ids.contains(camera.first); });
  Json slugs = Json::array();
  for (const auto& [source, slug] : ids) {
    slugs.push_back(slug);
    Camera& camera = cameras_[source];
    camera.slug = slug;
    ShowCamera(camera);
    const auto [topic, device] = discovery_.CameraDevice(slug, source);
    client_->Retain(topic, discoverable_ ? device : "");
  }
  client_->Retain(discovery_.CamerasTopic(), one_of_several_ ? "[]" : Line(slugs));
}

void MqttPublisher::SetCameras(const std::vector<std::string>& sources) {
  const std::scoped_lock lock(mutex_);
  ShowCameras(sources);
}

void MqttPublisher::Withdraw() {
  const std::scoped_lock lock(mutex_);
  ShowCameras({});
  for (const auto& [person, name] : std::exchange(people_, {})) Clear(person);
}

void MqttPublisher::OnMessage(const std::string& topic, const std::string& payload) {
  const std::scoped_lock lock(mutex_);
  if (topic == discovery_.BirthTopic()) {
    if (payload == "online") client_->RetainAgain();
    return;
  }
  // When an earlier run last saw somebody.
  const PersonId person =
      std::strtoll(topic.c_str() + topic.rfind('/', topic.rfind('/') - 1) + 1, nullptr, 10);
  if (topic == discovery_.PersonTopic(std::to_string(person), "seen") && !payload.empty() &&
      people_.contains(person) && seen_.insert(person).second)
    client_->Retain(topic, payload);
}

void MqttPublisher::OnConnected() {
  const std::scoped_lock lock(mutex_);
  SweepLeftovers();
}

void MqttPublisher::SweepLeftovers() {
  if (!client_->connected()) return;
  std::set<std::string> own;
  for (const auto& [source, camera] : cameras_) own.insert(discovery_.CameraTopic(camera.slug, ""));
  const Sweep sweep{people_, std::exchange(former_, {}), own};
  for (auto& [topic, payload] : Corrections(discovery_, client_->Heard(), sweep))
    client_->Overwrite(topic, std::move(payload));
}

void MqttPublisher::ShowCamera(const Camera& camera) {
  Json last;
  if (camera.last)
    last = people_.contains(camera.last->person) ? people_[camera.last->person] : "Stranger";
  const auto is_stranger = [&](const auto& visit) { return !people_.contains(visit.second); };
  client_->Retain(discovery_.CameraTopic(camera.slug, "status"),
                  camera.online ? "online" : "offline");
  client_->Retain(discovery_.CameraTopic(camera.slug, "state"),
                  Line({{"count", camera.present.size()},
                        {"stranger", std::ranges::any_of(camera.present, is_stranger)},
                        {"last_person", last}}));
  client_->Retain(discovery_.CameraTopic(camera.slug, "face"),
                  camera.last && camera.last->face ? *camera.last->face : "");
}

void MqttPublisher::ShowPresence(PersonId person) {
  const bool present = std::ranges::any_of(cameras_, [&](const auto& camera) {
    return std::ranges::any_of(camera.second.present,
                               [&](const auto& visit) { return visit.second == person; });
  });
  client_->Retain(discovery_.PersonTopic(std::to_string(person), "present"),
                  present ? "ON" : "OFF");
}

void MqttPublisher::Clear(PersonId person) {
  client_->Retain(discovery_.PersonDevice(person, "").first, "");
  for (const char* leaf : {"present", "seen"})
    client_->Retain(discovery_.PersonTopic(std::to_string(person), leaf), "");
  client_->Withdraw(fmt::format("person\":{},", person));
  for (auto& [source, camera] : cameras_) {
    if (camera.last && camera.last->person == person) camera.last.reset();
    std::erase_if(camera.present, [&](const auto& visit) { return visit.second == person; });
  }
}

void MqttPublisher::SetPeople(const People& people) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [person, name] : std::exchange(people_, people)) {
    if (!people.contains(person)) Clear(person);
    if (!people.contains(person) || people.at(person) != name) former_.emplace(person, name);
  }
  std::ptrdiff_t shown = 0;
  for (const auto& [person, name] : people) {
    if (++shown > kMostPeopleDevices) break;
    const auto [topic, device] = discovery_.PersonDevice(person, name);
    client_->Retain(topic, discoverable_ ? device : "");
    ShowPresence(person);
  }
  for (const auto& [source, camera] : cameras_) ShowCamera(camera);
  if (!former_.empty()) SweepLeftovers();
}

void MqttPublisher::SetOnline(const std::string& source, bool online) {
  const std::scoped_lock lock(mutex_);
  Camera& camera = cameras_.at(source);
  camera.online = online;
  ShowCamera(camera);
}

void MqttPublisher::Publish(const VisitEvent& event) {
  const std::scoped_lock lock(mutex_);
  const Visit& visit = event.visit;
  Camera& camera = cameras_.at(visit.source);
  const std::string line = VisitEventJson(event);
  if (event.is_of_source())
    return client_->Send(discovery_.EventTopic(camera.slug, "connection"), line);

  if (visit.is_picture()) {
    Json picture = Json::parse(line);
    picture["event_type"] = "picture";
    return client_->Send(discovery_.CameraTopic(camera.slug, "picture"), Line(picture));
  }

  const bool arrives = event.kind != VisitEventKind::kDeparted && event.merged_into == 0;
  arrives ? void(camera.present[visit.id] = visit.person) : void(camera.present.erase(visit.id));
  if (event.kind != VisitEventKind::kDeparted) camera.last = visit;
  ShowCamera(camera);
  if (people_.contains(visit.person)) {
    ShowPresence(visit.person);
    seen_.insert(visit.person);
    client_->Retain(discovery_.PersonTopic(std::to_string(visit.person), "seen"),
                    Line({{"at", UtcText(visit.last_seen)}, {"source", visit.source}}));
  }
  client_->Send(discovery_.EventTopic(camera.slug, "visit"), line);
  if (!arrives) return;
  Json arrival = Json::parse(line);
  arrival["event_type"] = visit.person != 0 ? "known" : "unknown";
  client_->Send(discovery_.CameraTopic(camera.slug, "arrival"), Line(arrival));
}

}  // namespace facetally
