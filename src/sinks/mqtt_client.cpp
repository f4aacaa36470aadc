#include "sinks/mqtt_client.h"

#include <glib.h>
#include <mosquitto.h>

#include <cstring>
#include <ranges>

#include "core/error.h"
#include "core/log.h"
#include "core/sleep.h"
#include "core/stopwatch.h"
#include "core/text.h"
#include "core/url.h"

namespace facetally {
namespace {

constexpr std::size_t kMostMessagesWaiting = 500;
constexpr std::size_t kMostUnacknowledged = 20;
constexpr int kKeepAliveS = 15;
constexpr int kPollMs = 25;
constexpr double kAnswerS = 10;
constexpr double kFarewellS = 1;
constexpr double kReconnectS = 2;
constexpr int kAtLeastOnce = 1;

std::string MqttWords(int status) {
  return OneLine(status == MOSQ_ERR_ERRNO ? std::strerror(errno) : mosquitto_strerror(status));
}

const char* NullIfEmpty(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

}  // namespace

MqttClient::MqttClient(const MqttOptions& options, std::string status_topic, Listener listener)
    : options_(options), status_topic_(std::move(status_topic)), listener_(std::move(listener)) {
  // GLib would refuse an @ in the password, so it gets the rest alone.
  const std::string url = MendedUrl(options.url);
  const std::size_t start = url.find("://") + 3;
  const std::size_t at = url.rfind('@');
  const std::unique_ptr<GUri, decltype(&g_uri_unref)> uri(
      g_uri_parse(PublicUrl(url).c_str(), G_URI_FLAGS_NONE, nullptr), g_uri_unref);
  if (!uri || g_uri_get_host(uri.get()) == nullptr || *g_uri_get_host(uri.get()) == '\0')
    throw BadInput("mqtt.url must be like mqtt://host:1883, not {}", PublicUrl(url));
  host_ = g_uri_get_host(uri.get());
  tls_ = url.starts_with("mqtts:");
  port_ = g_uri_get_port(uri.get());
  if (port_ < 0) port_ = tls_ ? 8883 : 1883;
  if (at != std::string::npos) {
    const auto unescaped = [](const std::string& text) {
      const std::unique_ptr<char, decltype(&g_free)> plain(
          g_uri_unescape_string(text.c_str(), nullptr), g_free);
      return plain ? plain.get() : text;
    };
    const std::size_t colon = std::min(url.find(':', start), at);
    if (options_.username.empty()) options_.username = unescaped(url.substr(start, colon - start));
    if (options_.password.empty() && colon < at)
      options_.password = unescaped(url.substr(colon + 1, at - colon - 1));
  }
  if (!options_.ca_file.empty() && !tls_)
    throw BadInput("mqtt.ca_file needs a URL that starts with mqtts://");
  [[maybe_unused]] static const int kReady = mosquitto_lib_init();
  Retain(status_topic_, "online");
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

void MqttClient::Work(const std::stop_token& stop) {
  bool told = false;
  do {
    const std::string trouble = Converse(stop);
    if (connected_.exchange(false)) told = false;
    if (!stop.stop_requested() && !std::exchange(told, true))
      listener_.on_trouble(
          fmt::format("cannot use the MQTT broker {}: {}. Trying again until it works",
                      PublicUrl(options_.url), trouble));
    const std::scoped_lock lock(mutex_);
    for (auto& [id, message] : std::views::reverse(unacknowledged_)) {
      if (!message.retained) waiting_.push_front(std::move(message));
    }
    unacknowledged_.clear();
  } while (SleepFor(kReconnectS, stop));
}

int MqttClient::Connect(mosquitto* client) {
  mosquitto_connect_callback_set(client, [](mosquitto* own, void* self, int status) {
    static_cast<MqttClient*>(self)->OnConnected(own, status);
  });
  mosquitto_publish_callback_set(client, [](mosquitto* /*own*/, void* self, int id) {
    static_cast<MqttClient*>(self)->unacknowledged_.erase(id);
  });
  mosquitto_message_callback_set(
      client, [](mosquitto* /*own*/, void* self, const mosquitto_message* message) {
        const auto* bytes = static_cast<const char*>(message->payload);
        static_cast<MqttClient*>(self)->listener_.on_message(message->topic,
                                                             {bytes, bytes + message->payloadlen});
      });
  const std::string_view will = "offline";
  mosquitto_will_set(client, status_topic_.c_str(), static_cast<int>(will.size()), will.data(),
                     kAtLeastOnce, true);
  mosquitto_int_option(client, MOSQ_OPT_TCP_NODELAY, 1);
  if (const int status = mosquitto_username_pw_set(client, NullIfEmpty(options_.username),
                                                   NullIfEmpty(options_.password));
      status != 0)
    return status;
  if (tls_ && mosquitto_tls_set(client, NullIfEmpty(options_.ca_file),
                                options_.ca_file.empty() ? "/etc/ssl/certs" : nullptr, nullptr,
                                nullptr, nullptr) != 0) {
    refusal_ = "cannot read " + options_.ca_file;
    return MOSQ_ERR_TLS;
  }
  return mosquitto_connect_async(client, host_.c_str(), port_, kKeepAliveS);
}

void MqttClient::OnConnected(mosquitto* client, int status) {
  if (status != 0) {
    refusal_ = OneLine(mosquitto_connack_string(status));
    return;
  }
  log::Info("The MQTT broker {} is connected.", PublicUrl(options_.url));
  connected_ = true;
  for (const std::string& topic : listener_.topics)
    mosquitto_subscribe(client, nullptr, topic.c_str(), kAtLeastOnce);
  RetainAgain();
}

std::string MqttClient::Converse(const std::stop_token& stop) {
  const std::unique_ptr<mosquitto, decltype(&mosquitto_destroy)> client(
      mosquitto_new(status_topic_.c_str(), true, this), mosquitto_destroy);
  refusal_.clear();
  int status = Connect(client.get());
  std::optional<Stopwatch> leaving;
  for (const Stopwatch watch; status == MOSQ_ERR_SUCCESS;
       status = mosquitto_loop(client.get(), kPollMs, 1)) {
    if (!connected_) {
      if (watch.seconds() > (stop.stop_requested() ? kFarewellS : kAnswerS))
        return "it does not answer";
      continue;
    }
    if (stop.stop_requested() && !leaving) {
      leaving.emplace();
      Retain(status_topic_, "offline");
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
