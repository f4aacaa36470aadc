#include <fmt/format.h>

#include <filesystem>

#include "cli/console.h"
#include "cli/workspace.h"

namespace facetally::cli {
namespace {

void ShowPart(const Pack& pack, const char* role, const PackPart& part) {
  const std::filesystem::path file = pack.FileOf(part);
  std::string place = "built in";
  if (!file.empty()) place = exists(file) ? file.string() : "missing: " + part.file;
  Print(fmt::format("  {}  {}, {}", role, part.type, place));
  Print(fmt::format("            licence: {}", part.licence));
}

void ShowPack(const Pack& pack, bool in_use) {
  const Manifest& manifest = pack.manifest();
  const bool present = pack.MissingParts().empty();
  Print(fmt::format("{}{}: {}{}", manifest.name,
                    pack.location() == manifest.name ? "" : " in " + pack.location(),
                    present ? "present" : "not downloaded (`facetally models fetch` gets it)",
                    in_use ? ", in use" : ""));
  ShowPart(pack, "detector", manifest.detector);
  ShowPart(pack, "features", manifest.features);
}

}  // namespace

int ShowModels(const CommonArgs& common) {
  const Workspace workspace(common);
  const Pack wanted(workspace.WantedPack());
  ShowPack(wanted, true);
  for (const Manifest& manifest : NamedManifests()) {
    if (manifest.name != wanted.location()) ShowPack(Pack(manifest.name), false);
  }
  const RuntimeOptions& runtime = workspace.config().runtime;
  const std::string tried =
      wanted.MissingParts().empty() ? FaceModels(wanted, runtime).BackEnd() : "";
  Print(fmt::format("Back end: {}, device {} (OpenCV {})",
                    tried.empty() ? BackEndFor(runtime.device) : tried, runtime.device,
                    CV_VERSION));
  return 0;
}

int FetchModels(const CommonArgs& common) {
  const Config config = ResolveConfig(common);
  const Pack pack(config.models.empty() ? kDefaultPack : config.models);
  FetchMissing(pack);
  Print(pack.location() + " is present");
  return 0;
}

}  // namespace facetally::cli
