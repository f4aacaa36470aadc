#include "home/mqtt/discovery.h"

#include <glib.h>

#include "util/json.h"
#include "util/sha256.h"

namespace facetally {
namespace {

// One device's message. Ids are made of numbers and slugs, so that a rename changes none.
class Device {
 public:
  Device(const std::string& machine, const std::string& own_id, const std::string& name,
         const char* model)
      : id_(fmt::format("facetally_{}_{}", machine, own_id)),
        entity_(Lower(Replaced("facetally_" + own_id, "-", "_"))),
        json_{{"device",
               {{"identifiers", Json::array({id_})},
                {"name", name},
                {"manufacturer", "facetally"},
                {"model", model}}},
              {"origin", {{"name", "facetally"}}}} {}

  void Add(const std::string& platform, const std::string& key, const char* name,
           const std::vector<std::string>& available, Json fields) {
    fields.update({{"platform", platform},
                   {"name", name},
                   {"unique_id", id_ + "_" + key},
                   {"default_entity_id", fmt::format("{}.{}_{}", platform, entity_, key)},
                   {"availability_mode", "all"}});
    for (const std::string& topic : available) fields["availability"].push_back({{"topic", topic}});
    json_["components"][key] = std::move(fields);
  }

  std::pair<std::string, std::string> Message(const Discovery& discovery) const {
    return {discovery.DeviceTopic(id_), Line(json_)};
  }

 private:
  std::string id_;
  std::string entity_;
  Json json_;
};

Json StateFrom(const std::string& topic, const std::string& expression) {
  return {{"state_topic", topic}, {"value_template", "{{ " + expression + " }}"}};
}

}  // namespace

std::map<std::string, std::string> CameraIds(std::vector<std::string> names) {
  constexpr std::size_t kDigits = 8;
  // Of names with one slug, the one that is that slug already keeps it.
  std::ranges::sort(names, {},
                    [](const std::string& name) { return std::pair(name != Slug(name), name); });
  std::map<std::string, std::string> ids;
  std::set<std::string> taken;
  for (const std::string& name : names) {
    std::string id = Slug(name);
    if (g_str_is_ascii(name.c_str()) == 0) {  // Its slug has lost what tells it from others.
      std::erase(id, '_');
      id += (id.empty() ? "" : "_") + Sha256(name).substr(0, kDigits);
    }
    while (!taken.insert(Lower(id)).second) id += '_';
    ids[name] = id;
  }
  return ids;
}

Discovery::Discovery(const MqttOptions& options)
    : topic_(options.topic),
      discovery_topic_(options.discovery_topic),
      id_(Slug(options.id.empty() ? g_get_host_name() : options.id)),
      one_of_several_(options.one_of_several) {}

Discovery Discovery::OfMachine(std::string id) const {
  Discovery other = *this;
  other.id_ = std::move(id);
  return other;
}

std::string Discovery::MachineTopic(const std::string& rest) const {
  return fmt::format("{}/machine/{}/{}", topic_, id_, rest);
}

std::string Discovery::DeviceTopic(const std::string& device) const {
  return fmt::format("{}/device/{}/config", discovery_topic_, device);
}

std::string Discovery::EventTopic(const std::string& camera, const char* leaf) const {
  return fmt::format("{}/{}/{}", topic_, camera, leaf);
}

std::string Discovery::CameraTopic(const std::string& camera, const char* leaf) const {
  return one_of_several_ ? MachineCameraTopic(camera, leaf) : EventTopic(camera, leaf);
}

std::string Discovery::MachineCameraTopic(const std::string& camera, const char* leaf) const {
  return MachineTopic(fmt::format("camera/{}/{}", camera, leaf));
}

std::string Discovery::PersonTopic(const std::string& person, const char* leaf) const {
  return MachineTopic(fmt::format("person/{}/{}", person, leaf));
}

std::pair<std::string, std::string> Discovery::CameraDevice(const std::string& camera,
                                                            const std::string& name) const {
  Device device(id_, camera, name, "Camera");
  const std::vector both{StatusTopic(), CameraTopic(camera, "status")};
  const std::string state = CameraTopic(camera, "state");
  device.Add(
      "event", "arrival", "Arrival", both,
      {{"state_topic", CameraTopic(camera, "arrival")}, {"event_types", {"known", "unknown"}}});
  device.Add(
      "event", "picture", "Picture held up", both,
      {{"state_topic", CameraTopic(camera, "picture")}, {"event_types", Json::array({"picture"})}});
  device.Add("sensor", "last_person", "Last person", both,
             StateFrom(state, "value_json.last_person"));
  Json count = StateFrom(state, "value_json.count");
  count["state_class"] = "measurement";
  device.Add("sensor", "count", "People", both, count);
  device.Add("binary_sensor", "stranger", "Stranger", both,
             StateFrom(state, "'ON' if value_json.stranger else 'OFF'"));
  device.Add("image", "face", "Last face", both,
             {{"image_topic", CameraTopic(camera, "face")}, {"content_type", "image/jpeg"}});
  device.Add("binary_sensor", "connected", "Connected", {StatusTopic()},
             {{"state_topic", both.back()},
              {"payload_on", "online"},
              {"payload_off", "offline"},
              {"device_class", "connectivity"},
              {"entity_category", "diagnostic"}});
  return device.Message(*this);
}

std::pair<std::string, std::string> Discovery::PersonDevice(PersonId person,
                                                            const std::string& name) const {
  const std::string id = std::to_string(person);
  Device device(id_, "person_" + id, name, "Person");
  device.Add("binary_sensor", "present", "Present", {StatusTopic()},
             {{"state_topic", PersonTopic(id, "present")}, {"device_class", "occupancy"}});
  // The topic is emptied when the person is removed.
  Json when = StateFrom(PersonTopic(id, "seen"), "value_json.at if value else None");
  when["device_class"] = "timestamp";
  device.Add("sensor", "last_seen", "Last seen", {StatusTopic()}, when);
  device.Add("sensor", "last_camera", "Last camera", {StatusTopic()},
             StateFrom(PersonTopic(id, "seen"), "value_json.source if value else None"));
  return device.Message(*this);
}

}  // namespace facetally
