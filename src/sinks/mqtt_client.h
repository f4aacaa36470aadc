#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

struct mosquitto;

namespace facetally {

struct MqttOptions {
  std::string url;  // Empty for no MQTT.
  std::string username;
  std::string password;
  std::string ca_file;
  std::string topic = "facetally";
  std::string id;  // Tells this machine from others; the host's name if it is empty.
  bool discovery = true;
  std::string discovery_topic = "homeassistant";
  bool one_of_several = false;  // Other machines may have cameras of the same names.
};

// Keeps a broker's retained topics as they should be, and sends it messages, through any outage. It
// has a thread of its own, and no call waits for the network.
class MqttClient {
 public:
  struct Listener {
    std::vector<std::string> topics;
    // These are called on the client's thread; the second once for each outage.
    std::function<void(const std::string& topic, const std::string& payload)> on_message;
    std::function<void(const std::string& trouble)> on_trouble;
  };

  // `status_topic` says "online", and "offline" after the end or as the will. Throws for a bad URL.
  MqttClient(const MqttOptions& options, std::string status_topic, Listener listener);

  // Sent if it differs from before, and again after each reconnection. Empty clears the topic.
  void Retain(const std::string& topic, std::string payload);
  void RetainAgain();
  // Waits in a bounded queue, from which the oldest is dropped.
  void Send(std::string topic, std::string payload);
  // Takes back the waiting messages that hold that text.
  void Withdraw(const std::string& text);

  // Sends what waits, for a second at most, and says goodbye. The listener is not called after it.
  void Stop() { thread_ = {}; }

  std::int64_t dropped() const { return dropped_; }
  bool connected() const { return connected_; }

 private:
  struct Message {
    std::string topic;
    std::string payload;
    bool retained = false;
  };

  void Work(const std::stop_token& stop);
  // One connection, to its end. Returns why that came.
  std::string Converse(const std::stop_token& stop);
  int Connect(mosquitto* client);
  void OnConnected(mosquitto* client, int status);
  // Returns whether anything is still on its way.
  bool PublishSome(mosquitto* client);

  MqttOptions options_;
  std::string host_;
  int port_ = 0;
  bool tls_ = false;
  const std::string status_topic_;
  const Listener listener_;
  std::atomic<std::int64_t> dropped_ = 0;
  std::atomic<bool> connected_ = false;
  std::string refusal_;
  std::map<int, Message> unacknowledged_;

  std::mutex mutex_;
  std::map<std::string, std::string> retained_;
  std::set<std::string> stale_;  // Topics that the broker has yet to hear of.
  std::deque<Message> waiting_;
  std::jthread thread_;
};

}  // namespace facetally
