#include <filesystem>

#include "calibration/calibrate_pack.h"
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
        present ? "present"
                : fmt::format("not downloaded (`facetally models fetch --models {}` gets it)",
                              manifest.name),
        in_use ? ", in use" : "");
  ShowPart(pack, "detector", manifest.detector);
  ShowPart(pack, "features", manifest.features);
  ShowPart(pack, "liveness", manifest.liveness);
  if (!manifest.notice.empty()) Print("  {}", manifest.notice);
}

void ShowRates(const char* title, const NamingRates& rates) {
  const auto share = [](std::int64_t count, std::int64_t of) {
    return fmt::format(
        "{:.1f}% ({} of {})",
        100.0 * static_cast<double>(count) / static_cast<double>(std::max<std::int64_t>(of, 1)),
        count, of);
  };
  Print("  {}: named right {}, named wrong {}, strangers named {}", title,
        share(rates.named_right, rates.probes), rates.named_wrong,
        share(rates.strangers_named, rates.strangers));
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
  const Pack pack = FetchPack(ConfigFrom(common), bar.monitor(), Warn);
  Print(pack.location() + " is present");
  return 0;
}

int CalibrateModels(const CommonArgs& common, const CalibrateArgs& args) {
  const Context context(common, Workload::kBatch);
  const PackCalibration result =
      CalibratePack(args.pack, args.data, context.workspace.config(), context.monitor);
  Print("Wrote {}; the threshold is {:.3f}.", result.manifest, result.threshold);
  if (!result.earlier.empty()) Print("The earlier one is now {}.", result.earlier);
  Print("On the quarter of the probes and strangers that was held out:");
  ShowRates("as they are", result.held_out.plain);
  ShowRates("degraded", result.held_out.degraded);
  return 0;
}

}  // namespace facetally::cli
