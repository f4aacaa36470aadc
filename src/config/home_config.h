#pragma once

#include <string>
#include <vector>

#include "config/config.h"
#include "util/yaml_fields.h"

// The part of the config that is about sources, and about whom to tell of visits.
namespace facetally {

// The keys that stand both at the top of the file and under a source.
void AddSourceFields(YamlFields& fields, SourceOptions& source, PipelineOptions& pipeline,
                     VisitOptions& visits);
// `sources`, `mqtt` and `webhooks`.
void AddHomeFields(YamlFields& fields, Config& config);
// The keys of one of those. The source is added to the config's, and its name must be new there.
void AddSource(Config& config, const std::string& name, YamlFields& fields);
void AddWebhook(WebhookOptions& hook, YamlFields& fields);
void AddMqtt(MqttOptions& mqtt, YamlFields& fields, const std::string& prefix = "");

// Call it once the options have been read.
void HonourStricterLimits(PipelineOptions& options);
// With the settings that hold for all sources, and may have been set since the file was read.
SourceConfig ReadyToWatch(SourceConfig source, const Config& config);

// What to watch. Each argument is an address, NAME=ADDRESS, or the name of one of the config's
// sources; with none, it is all of those. Throws if the config lacks an environment variable.
std::vector<SourceConfig> ChooseSources(const Config& config,
                                        const std::vector<std::string>& arguments);

}  // namespace facetally
