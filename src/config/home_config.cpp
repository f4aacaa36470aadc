#include "config/home_config.h"

#include <set>

#include "core/liveness.h"
#include "core/name.h"
#include "media/input/source_name.h"
#include "util/text.h"

namespace facetally {
namespace {

using Value = YamlFields::Value;

constexpr const char* kZonesRule =
    "a list of zones, each [x, y, width, height] or a polygon [[x, y], [x, y], [x, y], ...], in "
    "fractions of the picture from 0 to 1";

// Empty unless it is that many numbers from 0 to 1.
std::vector<float> Fractions(const Value& list, std::size_t count) {
  std::vector<float> numbers;
  for (const Value& item : list.items) {
    const double number = item.Number().value_or(-1);
    if (number >= 0 && number <= 1) numbers.push_back(static_cast<float>(number));
  }
  return numbers.size() == count && list.items.size() == count ? numbers : std::vector<float>();
}

// Empty if it is no zone.
Zone ZoneFrom(const Value& value) {
  if (const std::vector<float> numbers = Fractions(value, 4); !numbers.empty()) {
    const cv::Rect2f box(numbers[0], numbers[1], numbers[2], numbers[3]);
    return box.empty() ? Zone()
                       : Zone{box.tl(), {box.br().x, box.y}, box.br(), {box.x, box.br().y}};
  }
  Zone zone;
  for (const Value& item : value.items) {
    const std::vector<float> point = Fractions(item, 2);
    if (point.empty()) return {};
    zone.emplace_back(point[0], point[1]);
  }
  return zone.size() >= 3 ? zone : Zone();
}

bool StoreZones(const Value& value, std::vector<Zone>& zones) {
  const bool one_box = !value.items.empty() && value.items.front().text;
  for (const Value& item : one_box ? std::vector{value} : value.items)
    zones.push_back(ZoneFrom(item));
  return !value.text && std::ranges::none_of(zones, &Zone::empty);
}

SourceConfig UsualSource(const Config& config) {
  return {.source = config.source, .pipeline = config.pipeline, .visits = config.visits};
}

// A file that is there is never taken for anything else.
SourceConfig SourceFrom(const Config& config, const std::string& argument) {
  std::error_code ignored;
  const bool is_file = std::filesystem::exists(argument, ignored);
  const bool named = !is_file && FitsPattern("^[^=/:]+=.", argument);
  const std::string name = named ? TidyName(argument.substr(0, argument.find('='))) : argument;
  const auto listed = is_file && !std::filesystem::is_directory(argument)
                          ? config.sources.end()
                          : std::ranges::find(config.sources, name, &SourceConfig::name);
  SourceConfig source = listed != config.sources.end() ? *listed : UsualSource(config);
  if (named) source.name = name;
  if (named || listed == config.sources.end()) {
    source.address = named ? argument.substr(argument.find('=') + 1) : argument;
    source.substream.clear();  // It belongs to the address that this replaces.
  }
  source.source.paced = listed != config.sources.end();
  return source;
}

}  // namespace

void AddSource(Config& config, const std::string& name, YamlFields& fields) {
  if (name.find("://") != std::string::npos)
    throw BadInput("give the source a name, as in 'door: rtsp://...'");
  for (const SourceConfig& other : config.sources) {
    if (NameKey(other.name) == NameKey(name))
      throw BadInput("two sources are called '{}'; rename one", name);
  }
  SourceConfig& source = config.sources.emplace_back(UsualSource(config));
  source.name = TidyName(name);
  fields.AddSecret("url", source.address, "a URL, a camera's number or a file", ".");
  fields.AddSecret("substream", source.substream, "the URL of the camera's small stream",
                   "^(?!file:)[a-z][a-z0-9+]*://.");
  fields.Add("rotate", "0, 90, 180 or 270", [&source](const Value& value) {
    const double degrees = value.Number().value_or(-1);
    if (!std::set<double>{0, 90, 180, 270}.contains(degrees) || std::isnan(degrees)) return false;
    source.source.rotation = static_cast<int>(degrees);
    return true;
  });
  fields.Add("ignore", kZonesRule,
             [&source](const Value& value) { return StoreZones(value, source.pipeline.ignored); });
  fields.Add("threshold", source.threshold, 0, kMaxDistance);
  AddSourceFields(fields, source.source, source.pipeline, source.visits);
}

void AddWebhook(WebhookOptions& hook, YamlFields& fields) {
  fields.AddSecret("url", hook.url, "a URL that starts with http:// or https://",
                   "^https?://[^/ ]");
  fields.Add("events", hook.events, {kVisitEventNames.begin(), kVisitEventNames.end()});
  fields.Add("sources", hook.sources);
  fields.Add("people", "a list of names", [&hook](const Value& value) {
    return !FailureOf([&] {
      for (const Value& name : value.text ? std::vector{value} : value.items)
        hook.people.push_back(TidyName(name.text.value_or("")));
    });
  });
  fields.Add("state", hook.states, {"known", "unknown"});
  fields.Add("liveness", hook.liveness, {kLivenessNames.begin(), kLivenessNames.end()});
  fields.Add("body", hook.body, {"json", "face", "scene"});
  fields.Add("timeout", hook.timeout_s, 0.1, 120);
  fields.Add("retries", hook.retries, 0, 6);
  fields.AddNamed("headers", "", [&hook](const std::string& name, YamlFields& header) {
    if (!FitsPattern(R"(^[\w-]+\z)", name))
      throw BadInput(
          "a header's name has only letters, digits and dashes, and a space after its colon");
    header.AddSecret("", hook.headers[name], "a text, in quotes if it starts with {");
  });
}

void AddMqtt(MqttOptions& mqtt, YamlFields& fields, const std::string& prefix) {
  fields.AddSecret(prefix + "url", mqtt.url, "a URL like mqtt://host:1883, or mqtts:// for TLS",
                   R"(^mqtts?://(.*@)?([\w.-]+|\[[\da-f:.]+\])(:\d{1,5})?/?\z)");
  fields.AddSecret(prefix + "username", mqtt.username);
  fields.AddSecret(prefix + "password", mqtt.password);
  fields.Add(prefix + "ca_file", mqtt.ca_file);
  for (const auto& [key, topic] :
       {std::pair("topic", &mqtt.topic), {"discovery_topic", &mqtt.discovery_topic}})
    fields.AddSecret(prefix + key, *topic,
                     "words of letters, digits, - and _, with slashes between them",
                     R"(^[\w-]{1,64}(/[\w-]{1,64}){0,7}\z)");
  fields.AddSecret(prefix + "id", mqtt.id, "letters, digits, - and _", R"(^[\w-]{1,64}\z)");
  fields.Add(prefix + "discovery", mqtt.discovery);
}

// Whoever asks for more than the defaults means that nothing less should give a name.
void HonourStricterLimits(PipelineOptions& options) {
  const PipelineOptions defaults;
  QualityOptions& quality = options.quality;
  quality.use_poor_faces = quality.max_turn >= defaults.quality.max_turn &&
                           quality.min_sharpness <= defaults.quality.min_sharpness &&
                           quality.min_score <= defaults.quality.min_score;
  options.vote.name_early = options.vote.min_samples <= defaults.vote.min_samples;
}

void AddSourceFields(YamlFields& fields, SourceOptions& source, PipelineOptions& pipeline,
                     VisitOptions& visits) {
  fields.Add("liveness", pipeline.liveness);
  fields.Add("search.size", pipeline.search.size_px, 128, 4096);
  fields.Add("search.interval", pipeline.search.interval_s, 0, 60);
  fields.Add("tracking.start_score", pipeline.tracker.start_score, 0.5, 1);
  fields.Add("tracking.memory", pipeline.tracker.memory_s, 0, 60);
  fields.Add("quality.min_face", pipeline.quality.min_face_px, 10, 1000);
  fields.Add("quality.max_turn", pipeline.quality.max_turn, 0, 10);
  fields.Add("quality.min_sharpness", pipeline.quality.min_sharpness, 0, 1);
  fields.Add("quality.min_score", pipeline.quality.min_score, 0.5, 1);
  fields.Add("vote.min_samples", pipeline.vote.min_samples, 1, 100);
  fields.Add("vote.set_size", pipeline.vote.set_size, 1, 100);
  fields.Add("vote.recheck", pipeline.sampling.longest_s, 0, 600);
  fields.Add("camera.width", source.camera_width, 16, 8192);
  fields.Add("camera.height", source.camera_height, 16, 8192);
  fields.Add("camera.fps", source.camera_fps, 1, 240);
  fields.Add("stream.timeout", source.stream_timeout_s, 0.1, 600);
  fields.Add("stream.give_up", source.give_up_s, 0, 1e6);
  fields.Add("stream.poll", source.poll_s, 0, 3600);
  fields.Add("stream.verify", source.verify_tls);
  fields.Add("stream.ca_file", source.trust.ca_file);
  fields.AddMatching("stream.trust", source.trust.pins,
                     "a list of certificates, each as \"HOST:PORT=SHA256\"",
                     R"(^[^=\s/]+:\d+=([\da-f]{2}:?){32}\z)");
  fields.Add("visits.gap", visits.gap_s, 0.5, 86400);
  fields.Add("visits.stranger_after", visits.stranger_after_s, 0, 600);
}

void AddHomeFields(YamlFields& fields, Config& config) {
  fields.AddNamed("sources", "url", [&config](const std::string& name, YamlFields& entry) {
    AddSource(config, name, entry);
  });
  fields.AddListed("webhooks", "url", [&config](const std::string& /*number*/, YamlFields& entry) {
    AddWebhook(config.webhooks.emplace_back(), entry);
  });
  AddMqtt(config.mqtt, fields, "mqtt.");
}

SourceConfig ReadyToWatch(SourceConfig source, const Config& config) {
  source.source.paced = source.source.paced && KindOf(source.address) == SourceKind::kFile;
  source.source.threads = source.pipeline.threads = config.threads;
  source.pipeline.exhaustive = config.pipeline.exhaustive;
  source.pipeline.blur = config.pipeline.blur;
  source.pipeline.style = config.pipeline.style;
  if (source.source.poll_s == 0) source.source.poll_s = config.source.poll_s;
  return source;
}

std::vector<SourceConfig> ChooseSources(const Config& config,
                                        const std::vector<std::string>& arguments) {
  config.RequireEnvironment();
  std::vector<SourceConfig> sources;
  if (arguments.empty()) sources = config.sources;
  for (SourceConfig& source : sources) source.source.paced = true;
  for (const std::string& argument : arguments) {
    const SourceConfig source = SourceFrom(config, argument);
    if (!source.name.empty() && std::ranges::count(sources, source.name, &SourceConfig::name) > 0)
      throw InvalidArgument("two sources are called '{}'; rename one", source.name);
    sources.push_back(source);
  }
  for (SourceConfig& source : sources) source = ReadyToWatch(std::move(source), config);
  return sources;
}

}  // namespace facetally
