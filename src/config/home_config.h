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

// What to watch. Each argument is an address, NAME=ADDRESS, or the name of one of the config's
// sources; with none, it is all of those. Throws if the config lacks an environment variable.
std::vector<SourceConfig> ChooseSources(const Config& config,
                                        const std::vector<std::string>& arguments);

}  // namespace facetally
