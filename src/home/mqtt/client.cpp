#include "home/mqtt/client.h"

#include <glib.h>
#include <mosquitto.h>

#include <cstring>
#include <ranges>

#include "media/tls/relay.h"
#include "util/addresses.h"
#include "util/error.h"
#include "util/log.h"
#include "util/sha256.h"
#include "util/sleep.h"
#include "util/stopwatch.h"
#include "util/text.h"
#include "util/url.h"

namespace facetally {
namespace {

constexpr std::size_t kMostMessagesWaiting = 500;
constexpr std::size_t kMostUnacknowledged = 20;
constexpr int kKeepAliveS = 15;
constexpr int kPollMs = 25;
constexpr double kAnswerS = 10;
constexpr double kEarlierAnswerS = 3;  // If the host has another address.
constexpr double kEchoS = 3;
constexpr double kFarewellS = 1;
constexpr double kReconnectS = 2;
constexpr int kAtLeastOnce = 1;
constexpr int kBadLogin = 4;  // MQTT 3.1.1's answers to a connection.
constexpr int kNotAuthorised = 5;

std::string MqttWords(int status) {
  return OneLine(status == MOSQ_ERR_ERRNO ? std::strerror(errno) : mosquitto_strerror(status));
}

const char* NullIfEmpty(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

// Every broker must take 23 letters and digits, and some deny anything else. A process with a
// status keeps its id, so that it takes the place of its own dead connection.
std::string ClientId(const std::string& status_topic) {
  constexpr std::size_t kLongest = 23;
  const std::string seed = status_topic.empty() ? std::to_string(g_random_int()) : status_topic;
  return ("facetally" + Sha256(seed)).substr(0, kLongest);
}

}  // namespace

MqttClient::MqttClient(const MqttOptions& options, OwnTopics own, Listener listener)
    : options_(options), own_(std::move(own)), listener_(std::move(listener)) {
  const std::string url = MendedUrl(options.url);
  const std::size_t start = url.find("://") + 3;
  const std::size_t at = url.rfind('@');
  const std::optional<HostAndPort> broker = HostOfUrl(PublicUrl(url));
  if (!broker) throw BadInput("mqtt.url must be like mqtt://host:1883, not {}", PublicUrl(url));
  host_ = broker->host;
  tls_ = url.starts_with("mqtts:");
  port_ = broker->port.value_or(tls_ ? 8883 : 1883);
  if (at != std::string::npos) {
    const auto unescaped = [](const std::string& text) {
      g_autofree char* plain = g_uri_unescape_string(text.c_str(), nullptr);
      return plain != nullptr ? plain : text;
    };
    const std::size_t colon = std::min(url.find(':', start), at);
    if (options_.username.empty()) options_.username = unescaped(url.substr(start, colon - start));
    if (options_.password.empty() && colon < at)
      options_.password = unescaped(url.substr(colon + 1, at - colon - 1));
  }
  if (!options_.ca_file.empty() && !tls_)
    throw BadInput("mqtt.ca_file needs a URL that starts with mqtts://");
  [[maybe_unused]] static const int kReady = mosquitto_lib_init();
  if (!own_.status.empty()) Retain(own_.status, "online");
  thread_ = std::jthread([this](const std::stop_token& stop) { Work(stop); });
}

void MqttClient::Retain(const std::string& topic, std::string payload) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = retained_.try_emplace(topic);
  if (is_new || entry->second != payload) stale_.insert(topic);
  entry->second = std::move(payload);
}

void MqttClient::RetainAgain() {
  const std::scoped_lock lock(mutex_);
  for (const auto& [topic, payload] : retained_) stale_.insert(topic);
}

void MqttClient::Overwrite(std::string topic, std::string payload) {
  const std::scoped_lock lock(mutex_);
  if (!retained_.contains(topic)) overwriting_[std::move(topic)] = std::move(payload);
}

MqttTopics MqttClient::Heard() const {
  const std::scoped_lock lock(mutex_);
  return heard_;
}

void MqttClient::Send(std::string topic, std::string payload) {
  const std::scoped_lock lock(mutex_);
  waiting_.push_back({std::move(topic), std::move(payload)});
  for (; waiting_.size() > kMostMessagesWaiting; ++dropped_) waiting_.pop_front();
}

void MqttClient::Withdraw(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(waiting_, [&](const Message& message) {
    return message.payload.find(text) != std::string::npos;
  });
}

void MqttClient::Complain(const std::string& trouble) {
  if (std::exchange(complained_, true)) return;
  listener_.on_trouble(
      fmt::format("cannot use the MQTT broker {}: {}", PublicUrl(options_.url), trouble));
}

void MqttClient::Work(const std::stop_token& stop) {
  do {
    const std::string trouble = Converse(stop);
    connected_ = accepted_ = false;
    if (!stop.stop_requested()) Complain(trouble);
    const std::scoped_lock lock(mutex_);
    for (auto& [id, message] : std::views::reverse(unacknowledged_)) {
      if (!message.retained) waiting_.push_front(std::move(message));
    }
    unacknowledged_.clear();
  } while (SleepFor(kReconnectS, stop));
}

int MqttClient::Connect(mosquitto* client, const std::string& address, int port) {
  mosquitto_connect_callback_set(client, [](mosquitto* own, void* self, int status) {
    static_cast<MqttClient*>(self)->OnAccepted(own, status);
  });
  mosquitto_publish_callback_set(client, [](mosquitto* /*own*/, void* self, int id) {
    static_cast<MqttClient*>(self)->unacknowledged_.erase(id);
  });
  mosquitto_message_callback_set(
      client, [](mosquitto* /*own*/, void* self, const mosquitto_message* message) {
        static_cast<MqttClient*>(self)->OnMessage(*message);
      });
  if (const std::string_view will = "offline"; !own_.status.empty())
    mosquitto_will_set(client, own_.status.c_str(), static_cast<int>(will.size()), will.data(),
                       kAtLeastOnce, true);
  mosquitto_int_option(client, MOSQ_OPT_TCP_NODELAY, 1);
  if (const int status = mosquitto_username_pw_set(client, NullIfEmpty(options_.username),
                                                   NullIfEmpty(options_.password));
      status != 0)
    return status;
  return mosquitto_connect_async(client, address.c_str(), port, kKeepAliveS);
}

void MqttClient::OnAccepted(mosquitto* client, int status) {
  if (status != 0) {
    refusal_ = OneLine(mosquitto_connack_string(status));
    if (status == kBadLogin || status == kNotAuthorised)
      refusal_ += "; check the user and the password";
    return;
  }
  accepted_ = true;
  {
    const std::scoped_lock lock(mutex_);
    heard_.clear();
    overwriting_.clear();
  }
  // At most once, since a broker sends such messages in order, and so the echo after the rest.
  for (const std::string& topic : listener_.topics)
    mosquitto_subscribe(client, nullptr, topic.c_str(), 0);
  AskForEcho(client);
  RetainAgain();
}

void MqttClient::AskForEcho(mosquitto* client) const {
  mosquitto_subscribe(client, nullptr, own_.echo.c_str(), 0);
  mosquitto_publish(client, nullptr, own_.echo.c_str(), 0, nullptr, 0, false);
}

void MqttClient::OnMessage(const mosquitto_message& message) {
  if (message.topic == own_.echo) {
    if (connected_.exchange(true)) return;
    complained_ = false;
    if (!own_.status.empty())
      log::Info("The MQTT broker {} is connected.", PublicUrl(options_.url));
    return listener_.on_connected();
  }
  const auto* bytes = static_cast<const char*>(message.payload);
  const std::string payload(bytes, bytes + message.payloadlen);
  {
    const std::scoped_lock lock(mutex_);
    payload.empty() ? void(heard_.erase(message.topic)) : void(heard_[message.topic] = payload);
  }
  listener_.on_message(message.topic, payload);
}

// libmosquitto tries only a host's first address, unless it may block.
std::string MqttClient::Converse(const std::stop_token& stop) {
  refusal_.clear();
  if (tls_) {
    TlsRelay relay({options_.ca_file});
    std::string trouble = ConverseAt("127.0.0.1", relay.PortFor({host_, port_}), kAnswerS, stop);
    const std::optional<TlsFailure> failure = relay.TakeFailure();
    if (!failure) return trouble;
    if (failure->pin.empty()) return failure->reason;
    return fmt::format(
        "its certificate could not be verified ({}); name its authority in mqtt.ca_file",
        failure->reason);
  }
  std::string trouble = "its host's name is not known";
  const std::vector<std::string> addresses = AddressesOf(host_);
  for (const std::string& address : addresses) {
    trouble = ConverseAt(address, port_, &address == &addresses.back() ? kAnswerS : kEarlierAnswerS,
                         stop);
    if (accepted_ || !refusal_.empty() || stop.stop_requested()) break;
  }
  return trouble;
}

std::string MqttClient::ConverseAt(const std::string& address, int port, double answer_s,
                                   const std::stop_token& stop) {
  const std::unique_ptr<mosquitto, decltype(&mosquitto_destroy)> client(
      mosquitto_new(ClientId(own_.status).c_str(), true, this), mosquitto_destroy);
  int status = Connect(client.get(), address, port);
  std::optional<Stopwatch> leaving;
  Stopwatch since_asking;
  for (const Stopwatch watch; status == MOSQ_ERR_SUCCESS;
       status = mosquitto_loop(client.get(), kPollMs, 1)) {
    if (!accepted_) {
      if (watch.seconds() > (stop.stop_requested() ? kFarewellS : answer_s))
        return "it does not answer";
      since_asking = {};
      continue;
    }
    if (!connected_ && since_asking.seconds() > kEchoS) {  // It may still let us write.
      Complain(fmt::format("it does not pass on what we publish; let this user read and write {}/#",
                           options_.topic));
      AskForEcho(client.get());
      since_asking = {};
    }
    if (stop.stop_requested() && !leaving) {
      leaving.emplace();
      if (!own_.status.empty()) Retain(own_.status, "offline");
    }
    const bool busy = PublishSome(client.get());
    if (!leaving || (busy && leaving->seconds() < kFarewellS)) continue;
    if (!busy) mosquitto_disconnect(client.get());  // Or the will says it.
    return "";
  }
  return refusal_.empty() ? MqttWords(status) : refusal_;
}

bool MqttClient::PublishSome(mosquitto* client) {
  while (unacknowledged_.size() < kMostUnacknowledged) {
    Message message;
    // State goes first, so that what an event sets off sees it.
    if (const std::scoped_lock lock(mutex_); !stale_.empty()) {
      const std::string topic = stale_.extract(stale_.begin()).value();
      message = {topic, retained_[topic], true};
    } else if (!overwriting_.empty()) {
      auto entry = overwriting_.extract(overwriting_.begin());
      message = {std::move(entry.key()), std::move(entry.mapped()), true};
    } else if (!waiting_.empty()) {
      message = std::move(waiting_.front());
      waiting_.pop_front();
    } else {
      break;
    }
    int id = 0;
    mosquitto_publish(client, &id, message.topic.c_str(), static_cast<int>(message.payload.size()),
                      message.payload.data(), kAtLeastOnce, message.retained);
    unacknowledged_[id] = std::move(message);
  }
  return !unacknowledged_.empty();
}

}  // namespace facetally
