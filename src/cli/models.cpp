
#include <filesystem>

#include "cli/context.h"
#include "workspace/packs.h"

namespace facetally::cli {
namespace {

void ShowPart(const Pack& pack, const char* role, const PackPart& part) {
  const std::filesystem::path file = pack.FileOf(part);
  std::string place = "built in";
  if (!file.empty()) place = exists(file) ? file.string() : "missing: " + part.file;
  Print("  {}  {}, {}", role, part.type, place);
  Print("            licence: {}", part.licence);
}

void ShowPack(const Pack& pack, bool in_use) {
  const Manifest& manifest = pack.manifest();
  const bool present = pack.MissingParts().empty();
  Print("{}{}: {}{}", manifest.name,
        pack.location() == manifest.name ? "" : " in " + pack.location(),
        present ? "present" : "not downloaded (`facetally models fetch` gets it)",
        in_use ? ", in use" : "");
  ShowPart(pack, "detector", manifest.detector);
  ShowPart(pack, "features", manifest.features);
}

}  // namespace

int ShowModels(const CommonArgs& common) {
  const Context context(common);
  const PackOverview overview = ListPacks(context.workspace);
  for (const Pack& pack : overview.packs) ShowPack(pack, &pack == overview.packs.data());
  Print("Back end: {}, device {} (OpenCV {})", overview.back_end,
        context.workspace.config().runtime.device, CV_VERSION);
  return 0;
}

int FetchModels(const CommonArgs& common) {
  ProgressBar bar;
  Print(FetchPack(ConfigFrom(common), bar.monitor()).location() + " is present");
  return 0;
}

}  // namespace facetally::cli
