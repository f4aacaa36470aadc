#include "workspace/packs.h"

namespace facetally {

PackOverview ListPacks(const Workspace& workspace) {
  const Pack wanted(workspace.packs().WantedPack());
  const RuntimeOptions& runtime = workspace.config().runtime;
  PackOverview overview{{wanted},
                        wanted.MissingParts().empty() ? FaceModels(wanted, runtime).BackEnd() : ""};
  if (overview.back_end.empty()) overview.back_end = BackEndFor(runtime.device);
  for (const Manifest& manifest : NamedManifests()) {
    if (manifest.name != wanted.location()) overview.packs.emplace_back(manifest.name);
  }
  return overview;
}

Pack FetchPack(const Config& config, const Monitor& monitor, const WarningHandler& warn) {
  Pack pack(config.models.empty() ? kDefaultPack : config.models);
  WarnOfNotice(pack, warn);
  pack.FetchMissing(monitor);
  if (const std::optional<Error> failure = FailureOf([&] { pack.ObtainLiveness(monitor); }))
    warn(LivenessWarning(*failure));
  return pack;
}

}  // namespace facetally
