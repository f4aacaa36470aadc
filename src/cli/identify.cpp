#include "gallery/identify.h"

#include "cli/advice.h"
#include "cli/context.h"
#include "render/json_lines.h"

namespace facetally::cli {

int Identify(const CommonArgs& common, const std::vector<std::string>& arguments) {
  const ClipOptions clips = ClipsFrom(common);
  Context context(common, Workload::kBatch);
  context.workspace.RequirePeople();
  const Stopwatch watch;
  std::int64_t files = 0;
  std::int64_t identified = 0;
  bool all_well = true;
  IdentifyAll(context.workspace, MediaNamed(arguments), clips, context.monitor,
              [&](const FileIdentities& answer) {
                files += answer.file.empty() ? 0 : 1;
                all_well = all_well && !answer.failure;
                if (answer.failure) return Complain(Explained(*answer.failure));
                ++identified;
                PrintJson(IdentitiesJson(answer.file, answer.found));
                if (answer.found.damage) Warn({WarningKind::kDamagedInput, *answer.found.damage});
              });
  if (files > 1) Tell("Identified {} of {} files in {:.1f} s.", identified, files, watch.seconds());
  return all_well ? 0 : 1;
}

}  // namespace facetally::cli
