#include "cli/context.h"

#include <map>

namespace facetally::cli {

Config ConfigFrom(const CommonArgs& args, bool at_home) {
  Config config = ResolveConfig(args.engine);
  if (!at_home) {
    config.server = {};
    config.mqtt = {};
    config.webhooks.clear();
    config.unset_variable.reset();
  }
  config.server.folders = args.folders;
  config.pipeline.exhaustive = args.exhaustive;
  config.learn = config.learn || args.learn;
  config.source.poll_s = args.poll_s.value_or(config.source.poll_s);
  const std::map<std::string, Blur> blurs{
      {"", Blur::kNone}, {"unknown", Blur::kUnknown}, {"known", Blur::kKnown}, {"all", Blur::kAll}};
  config.pipeline.blur = blurs.at(args.blur);
  config.pipeline.style = args.style.value_or(config.pipeline.style);
  return config;
}

ClipOptions ClipsFrom(const CommonArgs& args) {
  const TimeSpan span{args.start_s.value_or(0), args.end_s.value_or(TimeSpan().end_s)};
  if (span.end_s <= span.start_s) throw InvalidArgument("--end must be later than --start");
  return {.span = span, .rotation = args.rotation};
}

}  // namespace facetally::cli
