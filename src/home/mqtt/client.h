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

#include "config/home_options.h"

struct mosquitto;
struct mosquitto_message;  // NOLINT(readability-identifier-naming)

namespace facetally {

using MqttTopics = std::map<std::string, std::string>;  // With their payloads.

// Keeps a broker's retained topics as they should be, and sends it messages, through any outage. It
// has a thread of its own, and no call waits for the network.
class MqttClient {
 public:
  struct Listener {
    std::vector<std::string> topics;
    // These are called on the client's thread.
    std::function<void(const std::string& topic, const std::string& payload)> on_message;
    // When a connection is proved to work, and what the broker retains has been heard.
    std::function<void()> on_connected;
    std::function<void(const std::string& trouble)> on_trouble;  // Once for each outage.
  };
  struct OwnTopics {
    // Says "online", and "offline" after the end or as the will. Empty for a passing visit.
    std::string status{};
    // A broker accepts a client whom it denies everything, and acknowledges what it drops. So the
    // proof of a connection is to hear an empty message of our own on this topic.
    std::string echo;
  };

  // Throws for a bad URL.
  MqttClient(const MqttOptions& options, OwnTopics own, Listener listener);

  // Sent if it differs from before, and again after each reconnection. Empty clears the topic.
  void Retain(const std::string& topic, std::string payload);
  void RetainAgain();
  // Replaces what another left retained, unless Retain has that topic. It holds for this connection
  // alone.
  void Overwrite(std::string topic, std::string payload);
  // The last word on each of the listener's topics in this connection, but for empty ones.
  MqttTopics Heard() const;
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
  // One connection, at the first of the host's addresses that takes it, to its end. Returns why
  // that came.
  std::string Converse(const std::stop_token& stop);
  std::string ConverseAt(const std::string& address, int port, double answer_s,
                         const std::stop_token& stop);
  int Connect(mosquitto* client, const std::string& address, int port);
  void OnAccepted(mosquitto* client, int status);
  void OnMessage(const mosquitto_message& message);
  void AskForEcho(mosquitto* client) const;
  void Complain(const std::string& trouble);
  // Returns whether anything is still on its way.
  bool PublishSome(mosquitto* client);

  MqttOptions options_;
  std::string host_;
  int port_ = 0;
  bool tls_ = false;
  const OwnTopics own_;
  const Listener listener_;
  std::atomic<std::int64_t> dropped_ = 0;
  std::atomic<bool> connected_ = false;
  bool accepted_ = false;
  bool complained_ = false;
  std::string refusal_;
  std::map<int, Message> unacknowledged_;

  mutable std::mutex mutex_;
  MqttTopics retained_;
  MqttTopics heard_;
  MqttTopics overwriting_;
  std::set<std::string> stale_;  // Topics that the broker has yet to hear of.
  std::deque<Message> waiting_;
  std::jthread thread_;
};

}  // namespace facetally
