#include <filesystem>
#include <fstream>
#include <iostream>

#include "cli/console.h"
#include "cli/outputs.h"
#include "cli/workspace.h"
#include "core/temp_folder.h"
#include "core/text.h"
#include "gallery/sightings.h"
#include "identify/gallery_import.h"
#include "media/source_name.h"

namespace facetally::cli {
namespace {

namespace fs = std::filesystem;

struct Exported {
  std::int64_t people;
  std::int64_t left_out;
};

// Drops the rejected faces from a copy.
Exported WithoutPassersBy(const fs::path& file) {
  Gallery copy(file);
  const std::vector<Rejection> rejections = copy.Rejections();
  if (!rejections.empty()) {
    copy.Write([&] {
      for (const Rejection& rejection : rejections) copy.RemoveRejection(rejection.id);
    });
    copy.Scrub();
  }
  return {copy.CountPeople(), std::ssize(rejections)};
}

// Only an earlier export may be overwritten.
void RequireReplaceable(const std::string& file) {
  if (!fs::exists(file)) return;
  try {
    if (fs::is_regular_file(file)) return Gallery(file).Check();
  } catch (const Error&) {
    throw Error("{} exists and is not a gallery; choose another name", file);
  }
  throw Error("{} is not a file; give a file's name, or - for standard output", file);
}

}  // namespace

int ExportGallery(const CommonArgs& common, const std::string& file) {
  if (file.empty()) throw UsageError("give the name of the file to write");
  Workspace workspace(common);
  workspace.RequirePeople();
  CheckOutputs({file}, {workspace.config().gallery, common.config});
  if (file != "-") RequireReplaceable(file);
  const Gallery& gallery = workspace.gallery();
  gallery.Check();

  // Written beside its place and then renamed, so that a failure keeps the last backup.
  const fs::path target = fs::weakly_canonical(fs::absolute(file));
  const TempFolder folder(file == "-" ? fs::temp_directory_path() : target.parent_path());
  const fs::path copy = folder.path() / "gallery.db";
  gallery.CopyTo(copy);
  fs::permissions(copy, fs::perms::owner_read | fs::perms::owner_write);
  const auto [people, left_out] = WithoutPassersBy(copy);
  if (file != "-") {
    fs::rename(copy, target);
  } else if (std::ifstream in(copy, std::ios::binary);
             !(std::cout << in.rdbuf() << std::flush) || in.peek() != EOF) {
    throw Error("cannot write all of the gallery to standard output; check where that leads");
  }
  Tell(fmt::format("Exported {} to {}", Count(people, "person", "people"),
                   file == "-" ? "standard output" : file));
  if (left_out > 0) {
    Complain(fmt::format(
        "warning: the export leaves out {}, so it may repeat mistakes that you corrected; a plain "
        "copy of {} keeps everything",
        Count(left_out, "rejected face"), workspace.config().gallery));
  }
  return 0;
}

int ImportGallery(const CommonArgs& common, const std::string& file) {
  Workspace workspace(common, Load::kBatch);
  std::optional<TempFolder> folder;
  fs::path path = file;
  if (file == "-") {
    path = folder.emplace().path() / "standard input";
    std::ofstream(path, std::ios::binary) << std::cin.rdbuf();
  }
  RequireReadableFile(path);
  std::error_code ignored;
  if (fs::equivalent(path, workspace.config().gallery, ignored)) {
    throw Error("{} is the gallery itself; give an exported file", file);
  }
  const Gallery from(path);
  if (from.CountPeople() == 0)
    throw Error("{} holds nobody; give a file from `gallery export`", file);
  const ImportSummary added =
      facetally::ImportGallery(from, workspace.gallery(), workspace.config().training);
  Sightings(workspace.gallery().path()).Reconcile(workspace.gallery());
  Print(fmt::format("Imported {} of {}; the gallery has {}", Count(added.samples, "new sample"),
                    Count(added.people, "person", "people"),
                    Count(workspace.gallery().CountPeople(), "person", "people")));
  return 0;
}

}  // namespace facetally::cli
