#include "home/mqtt/sweep.h"

#include <future>

#include "config/saved_settings.h"
#include "util/json.h"
#include "util/sleep.h"
#include "util/stopwatch.h"

namespace facetally {
namespace {

constexpr double kSweepS = 3;
constexpr double kSweepCheckS = 0.02;

// The levels of a topic that stand where a filter has its + signs; none if it does not fit.
std::vector<std::string> LevelsIn(std::string_view topic, std::string_view filter) {
  std::vector<std::string> levels;
  for (std::size_t plus = 0; (plus = filter.find('+')) != std::string_view::npos;) {
    if (!topic.starts_with(filter.substr(0, plus))) return {};
    levels.emplace_back(topic.substr(plus, topic.find('/', plus) - plus));
    topic.remove_prefix(plus + levels.back().size());
    filter.remove_prefix(plus + 1);
  }
  return topic == filter ? levels : std::vector<std::string>();
}

// Other programs write to the broker too, so this is empty for whatever is not such a text.
std::string TextAt(const Json& json, const char* pointer) {
  const Json::json_pointer at(pointer);
  return json.contains(at) && json[at].is_string() ? json[at].get<std::string>() : "";
}

class Sweeper {
 public:
  Sweeper(const Discovery& discovery, const MqttTopics& retained, const Sweep& sweep)
      : own_(discovery), any_(discovery.OfMachine("+")), retained_(retained), sweep_(sweep) {}

  MqttTopics Run() && {
    for (const auto& [topic, payload] : retained_) {
      const std::vector<std::string> machine = LevelsIn(topic, any_.StatusTopic());
      if (!machine.empty() && payload == "online") running_.insert(machine[0]);
    }
    if (sweep_.own_cameras) running_.erase(own_.machine());
    for (const auto& [topic, payload] : retained_) {
      if (!LevelsIn(topic, any_.DeviceTopic("+")).empty()) SweepDevice(topic);
      if (const auto at = LevelsIn(topic, any_.PersonTopic("+", "+")); !at.empty())
        SweepPerson(topic, at[0], at[1]);
      for (const char* leaf : {"state", "face"}) {
        if (const auto at = LevelsIn(topic, any_.EventTopic("+", leaf)); !at.empty())
          SweepCamera(any_.EventTopic(at[0], ""), RunningWith(at[0]));
        if (const auto at = LevelsIn(topic, any_.MachineCameraTopic("+", leaf)); !at.empty())
          SweepCamera(own_.OfMachine(at[0]).MachineCameraTopic(at[1], ""),
                      running_.contains(at[0]) ? at[0] : "");
      }
    }
    return std::move(corrections_);
  }

 private:
  Json JsonAt(const std::string& topic) const {
    const auto found = retained_.find(topic);
    return found == retained_.end() ? Json() : Json::parse(found->second, nullptr, false);
  }

  // The running machine whose camera that is, if any. One that lists no cameras may have any but
  // those that this machine has announced.
  std::string RunningWith(const std::string& camera) const {
    for (const std::string& machine : running_) {
      const Json cameras = JsonAt(own_.OfMachine(machine).CamerasTopic());
      if (cameras.is_array() ? std::ranges::count(cameras, Json(camera)) > 0
                             : !retained_.contains(own_.CameraDevice(camera, "").first))
        return machine;
    }
    return "";
  }

  void SweepCamera(const std::string& camera, const std::string& running) {
    if (sweep_.own_cameras && sweep_.own_cameras->contains(camera)) return;
    Json state = JsonAt(camera + "state");
    if (!state.is_null() && !state.contains("last_person")) return;
    const std::string name = TextAt(state, "/last_person");
    const auto has_name = [&](const auto& person) { return person.second == name; };
    const auto former = std::ranges::find_if(sweep_.former, has_name);
    if (!running.empty() && (running != own_.machine() || former == sweep_.former.end())) return;
    if (std::ranges::any_of(sweep_.people, has_name)) return;
    // A stranger's face goes too, since it may be of somebody who was enrolled later.
    const bool renamed = former != sweep_.former.end() && sweep_.people.contains(former->first);
    const auto face = retained_.find(camera + "face");
    if (!renamed && face != retained_.end() && face->second.starts_with("\xFF\xD8"))
      corrections_[face->first] = "";
    if (name.empty()) return;
    state["last_person"] = renamed ? Json(sweep_.people.at(former->first)) : Json();
    corrections_[camera + "state"] = Line(state);
  }

  // Whether that machine's person of that id is this gallery's.
  bool IsOurs(const std::string& machine, PersonId person) const {
    if (machine == own_.machine())
      return !running_.contains(machine) || sweep_.former.contains(person);
    const auto former = sweep_.former.find(person);
    return !running_.contains(machine) && former != sweep_.former.end() &&
           former->second == TextAt(JsonAt(own_.OfMachine(machine).PersonDevice(person, "").first),
                                    "/device/name");
  }

  void SweepPerson(const std::string& topic, const std::string& machine, const std::string& id) {
    const PersonId person = std::strtoll(id.c_str(), nullptr, 10);
    if (!sweep_.people.contains(person) && IsOurs(machine, person)) corrections_[topic] = "";
  }

  void SweepDevice(const std::string& topic) {
    Json device = JsonAt(topic);
    const std::vector<std::string> at = LevelsIn(TextAt(device, "/components/present/state_topic"),
                                                 any_.PersonTopic("+", "present"));
    if (at.empty()) return;
    SweepPerson(topic, at[0], at[1]);
    const auto person = sweep_.people.find(std::strtoll(at[1].c_str(), nullptr, 10));
    const std::string name = TextAt(device, "/device/name");
    if (person == sweep_.people.end() || name.empty() || name == person->second ||
        !IsOurs(at[0], person->first))
      return;
    device["device"]["name"] = person->second;
    corrections_[topic] = Line(device);
  }

  const Discovery& own_;
  const Discovery any_;
  const MqttTopics& retained_;
  const Sweep& sweep_;
  std::set<std::string> running_;  // Machines, but for this process.
  MqttTopics corrections_;
};

// Sweeps on a connection of its own, and waits some seconds at most. Returns why it failed. Without
// a sweep, it only connects.
std::optional<std::string> VisitBroker(const MqttOptions& options,
                                       const std::optional<Sweep>& sweep) {
  const Discovery discovery(options);
  std::promise<std::optional<std::string>> outcome;
  std::once_flag once;
  const auto tell = [&](const std::optional<std::string>& trouble) {
    std::call_once(once, [&] { outcome.set_value(trouble); });
  };
  std::future<std::optional<std::string>> connection = outcome.get_future();
  MqttClient client(options, {.echo = discovery.EchoTopic()},
                    {SweptTopics(discovery), [](const auto& /*topic*/, const auto& /*payload*/) {},
                     [&] { tell(std::nullopt); }, tell});
  if (std::optional<std::string> trouble = connection.get(); trouble || !sweep) return trouble;

  for (auto& [topic, payload] : Corrections(discovery, client.Heard(), *sweep))
    client.Overwrite(topic, std::move(payload));
  // A broker acknowledges what it denies too, so the proof is to hear the corrections.
  for (const Stopwatch watch; watch.seconds() < kSweepS; SleepFor(kSweepCheckS, {})) {
    if (Corrections(discovery, client.Heard(), *sweep).empty()) return std::nullopt;
  }
  return "the MQTT broker did not take the change";
}

}  // namespace

std::vector<std::string> SweptTopics(const Discovery& discovery) {
  const Discovery any = discovery.OfMachine("+");
  return {any.StatusTopic(),
          any.CamerasTopic(),
          any.DeviceTopic("+"),
          any.PersonTopic("+", "+"),
          any.EventTopic("+", "state"),
          any.EventTopic("+", "face"),
          any.MachineCameraTopic("+", "state"),
          any.MachineCameraTopic("+", "face")};
}

MqttTopics Corrections(const Discovery& discovery, const MqttTopics& retained, const Sweep& sweep) {
  return Sweeper(discovery, retained, sweep).Run();
}

std::optional<std::string> TryBroker(const MqttOptions& options) {
  return VisitBroker(options, std::nullopt);
}

void ClearBroker(const Workspace& workspace, PersonId person, const std::string& former_name) {
  std::optional<std::string> trouble;
  const std::optional<Error> failure = FailureOf([&] {
    const Config& config = workspace.config();
    const MqttOptions broker =
        config.mqtt.url.empty() ? ReadSavedSettings(config).mqtt : config.mqtt;
    if (broker.url.empty()) return;
    Sweep sweep{.people = {}, .former = {{person, former_name}}};
    for (const Person& other : workspace.gallery().Read(std::mem_fn(&Gallery::People)))
      sweep.people[other.id] = other.name;
    trouble = VisitBroker(broker, sweep);
  });
  if (failure) trouble = failure->what();
  if (!trouble) return;
  workspace.Warn(
      Caution("{}. What it retains of this person is put right at the next "
              "connection to it",
              workspace.config().unset_variable.value_or(*trouble)));
}

}  // namespace facetally
