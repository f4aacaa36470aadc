#include <doctest/doctest.h>

#include "home/mqtt/sweep.h"

namespace facetally {
namespace {

constexpr const char* kJpeg = "\xFF\xD8 a face";

Discovery Machine(const std::string& id) {
  MqttOptions options;
  options.id = id;
  return Discovery(options);
}

std::string StateWith(const std::string& name) { return R"({"last_person":)" + name + "}"; }

// What a machine leaves when Ada, who is number 1, was the last at its one camera.
MqttTopics LeftBy(const std::string& id, const std::string& camera, const std::string& status) {
  const Discovery machine = Machine(id);
  return {{machine.StatusTopic(), status},
          {machine.CamerasTopic(), "[\"" + camera + "\"]"},
          {machine.CameraTopic(camera, "state"), StateWith("\"Ada\"")},
          {machine.CameraTopic(camera, "face"), kJpeg},
          {machine.PersonTopic("1", "present"), "OFF"},
          machine.PersonDevice(1, "Ada")};
}

}  // namespace

TEST_CASE("a camera's id does not depend on the others' order, and an ASCII name keeps its slug") {
  const auto ids = CameraIds({"Дверь", "Кухня", "Front door", "Front_door", "Küche", "hall-2"});
  CHECK(ids == CameraIds({"hall-2", "Küche", "Front_door", "Front door", "Кухня", "Дверь"}));
  CHECK(ids.at("Дверь") != ids.at("Кухня"));
  CHECK(ids.at("Кухня") == CameraIds({"Кухня"}).at("Кухня"));
  CHECK(ids.at("Küche").starts_with("Kche_"));
  CHECK(ids.at("hall-2") == "hall-2");
  CHECK(ids.at("Front_door") == "Front_door");
  CHECK(ids.at("Front door") == "Front_door_");
}

TEST_CASE("a sweep takes a removed person from every camera but a running machine's") {
  MqttTopics retained = LeftBy("box", "old", "online");
  retained.merge(LeftBy("running", "yard", "online"));
  retained.merge(LeftBy("stopped", "shed", "offline"));
  retained.insert({{"facetally/hall/state", StateWith("\"Ben\"")},
                   {"facetally/hall/face", kJpeg},
                   {"facetally/lamp/state", "ON"}});
  Sweep sweep{{{2, "Ben"}}, {}, std::set<std::string>{"facetally/door/"}};
  MqttTopics wanted{{"facetally/old/state", StateWith("null")},
                    {"facetally/old/face", ""},
                    {"facetally/shed/state", StateWith("null")},
                    {"facetally/shed/face", ""},
                    {"facetally/machine/box/person/1/present", ""},
                    {"homeassistant/device/facetally_box_person_1/config", ""}};
  CHECK(Corrections(Machine("box"), retained, sweep) == wanted);

  // Another machine's number 1 is ours only if it is known to have had the name too.
  sweep.former = {{1, "Ada"}};
  wanted.insert({{"facetally/machine/stopped/person/1/present", ""},
                 {"homeassistant/device/facetally_stopped_person_1/config", ""}});
  CHECK(Corrections(Machine("box"), retained, sweep) == wanted);

  retained.erase("facetally/machine/running/cameras");  // So any camera may be that one's.
  CHECK(!Corrections(Machine("box"), retained, sweep).contains("facetally/shed/face"));
}

TEST_CASE("a sweep gives a renamed person their new name, and keeps their device and face") {
  CHECK(
      Corrections(Machine("box"), LeftBy("box", "door", "offline"), {{{1, "Eve"}}, {{1, "Ada"}}}) ==
      MqttTopics{{"facetally/door/state", StateWith("\"Eve\"")},
                 Machine("box").PersonDevice(1, "Eve")});
}

}  // namespace facetally
