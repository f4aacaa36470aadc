#include <iostream>

#include "cli/context.h"
#include "gallery/backup/export.h"
#include "gallery/backup/import.h"
#include "util/text.h"

namespace facetally::cli {
namespace {

void RequireRoomForSightings(const GalleryArgs& args) {
  if (args.sightings && args.file == "-")
    throw InvalidArgument("--sightings needs a file's name, since they lie in a second file");
}

std::string AndSightings(std::int64_t count) {
  return count > 0 ? " and " + Count(count, "sighting") : "";
}

}  // namespace

int ExportGallery(const CommonArgs& common, const GalleryArgs& args) {
  RequireRoomForSightings(args);
  const Context context(common);
  const std::string name = args.file == "-" ? "standard output" : args.file;
  const ExportSummary exported =
      args.file == "-"
          ? facetally::ExportGallery(context.workspace, std::cout, name, args.rejections)
          : facetally::ExportGallery(context.workspace, args.file,
                                     {args.rejections, args.sightings});
  Tell("Exported {}{} to {}", Count(exported.people, "person", "people"),
       AndSightings(exported.sightings), name);
  if (exported.warning) Warn(*exported.warning);
  if (exported.sightings_left_out)
    Tell("The sightings and the index are left out; --sightings takes them too.");
  return 0;
}

int ImportGallery(const CommonArgs& common, const GalleryArgs& args) {
  RequireRoomForSightings(args);
  Context context(common, Workload::kBatch);
  const ImportSummary added =
      args.file == "-" ? facetally::ImportGallery(context.workspace, std::cin, "standard input")
                       : facetally::ImportGallery(context.workspace, args.file, args.sightings);
  Print("Imported {} of {}{}; the gallery has {}", Count(added.samples, "new sample"),
        Count(added.people, "person", "people"), AndSightings(added.sightings),
        Count(context.workspace.CountPeople(), "person", "people"));
  return 0;
}

}  // namespace facetally::cli
