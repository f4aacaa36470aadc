#include <iostream>

#include "cli/context.h"
#include "core/text.h"
#include "engine/gallery_export.h"
#include "engine/gallery_import.h"

namespace facetally::cli {

int ExportGallery(const CommonArgs& common, const std::string& file, bool with_rejections) {
  const Context context(common);
  const std::string name = file == "-" ? "standard output" : file;
  const ExportSummary exported =
      file == "-" ? facetally::ExportGallery(context.workspace, std::cout, name, with_rejections)
                  : facetally::ExportGallery(context.workspace, file, with_rejections);
  Tell(fmt::format("Exported {} to {}", Count(exported.people, "person", "people"), name));
  if (exported.warning) Warn(*exported.warning);
  return 0;
}

int ImportGallery(const CommonArgs& common, const std::string& file) {
  Context context(common, Workload::kBatch);
  const ImportSummary added =
      file == "-" ? facetally::ImportGallery(context.workspace, std::cin, "standard input")
                  : facetally::ImportGallery(context.workspace, file);
  Print(fmt::format("Imported {} of {}; the gallery has {}", Count(added.samples, "new sample"),
                    Count(added.people, "person", "people"),
                    Count(context.workspace.CountPeople(), "person", "people")));
  return 0;
}

}  // namespace facetally::cli
