#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "home/mqtt/sweep.h"
#include "home/visit.h"

namespace facetally {

// Publishes visits, and the state of each camera and each person. Any thread may call it, and none
// waits.
class MqttPublisher {
 public:
  using People = PeopleNames;

  MqttPublisher(const MqttOptions& options, const std::vector<std::string>& sources,
                const People& people, std::function<void(const std::string&)> on_trouble);

  ~MqttPublisher();

  void Publish(const VisitEvent& event);
  void SetOnline(const std::string& source, bool online);
  // Whoever is no longer among them is cleared from the broker, also from what earlier runs left.
  void SetPeople(const People& people);
  void SetCameras(const std::vector<std::string>& sources);  // The same for cameras.
  // Clears all its cameras and people, from a broker that will not be used again.
  void Withdraw();

  std::int64_t dropped() const { return client_->dropped(); }
  bool connected() const { return client_->connected(); }

 private:
  struct Camera {
    std::string slug;
    bool online = false;
    std::map<VisitId, PersonId> present{};
    std::optional<Visit> last{};
  };

  void OnMessage(const std::string& topic, const std::string& payload);
  void OnConnected();
  // These are called under the lock.
  void SweepLeftovers();
  void ShowCameras(const std::vector<std::string>& sources);
  void ShowCamera(const Camera& camera);
  void ShowPresence(PersonId person);
  void Clear(PersonId person);

  const Discovery discovery_;
  const bool discoverable_;
  const bool one_of_several_;
  std::mutex mutex_;
  std::map<std::string, Camera> cameras_;
  People people_;
  People former_;  // As in Sweep, since the last one.
  std::set<PersonId> seen_;
  std::unique_ptr<MqttClient> client_;
};

}  // namespace facetally
