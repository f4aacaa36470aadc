#include "engine/gallery_export.h"

#include <filesystem>
#include <fstream>

#include "core/temp_folder.h"
#include "core/text.h"
#include "engine/outputs.h"

namespace facetally {
namespace {

namespace fs = std::filesystem;

void RequireReplaceable(const std::string& file) {
  if (!fs::exists(file)) return;
  if (!fs::is_regular_file(file))
    throw MakeError(ErrorKind::kCannotWrite, "{} is not a file; give a file's name", file);
  if (FailureOf([&] { Gallery(file).Check(); }))
    throw MakeError(ErrorKind::kCannotWrite, "{} exists and is not a gallery; choose another name",
                    file);
}

ExportSummary CopyGallery(const Gallery& gallery, const fs::path& file, bool with_rejections) {
  gallery.CopyTo(file);
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
  Gallery copy(file);
  const std::vector<Rejection> rejections = copy.Rejections();
  if (rejections.empty() || with_rejections) return {copy.CountPeople(), std::nullopt};
  copy.Write([&] {
    for (const Rejection& rejection : rejections) copy.RemoveRejection(rejection.id);
  });
  copy.Scrub();
  return {
      copy.CountPeople(),
      Warning{WarningKind::kRejectionsLeftOut,
              fmt::format("the export leaves out {}, so it may repeat mistakes that you corrected",
                          Count(std::ssize(rejections), "rejected face"))}};
}

// `place` is how a failure speaks of the file.
ExportSummary WriteCopy(const Workspace& workspace, const fs::path& file, const std::string& place,
                        bool with_rejections) {
  return workspace.gallery().Use([&](const Gallery& gallery) {
    gallery.Check();
    try {
      return CopyGallery(gallery, file, with_rejections);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kStorage) throw;
      // All of the gallery has just been read, so the fault is the copy's.
      throw MakeError(ErrorKind::kCannotWrite, "cannot write {}: {}; check the free space there",
                      place, error.subjects()[0]);
    }
  });
}

}  // namespace

ExportSummary ExportGallery(const Workspace& workspace, const std::string& file,
                            bool with_rejections) {
  if (file.empty()) throw InvalidArgument("give the name of the file to write");
  workspace.RequirePeople();
  CheckOutputs(workspace.config(), {file}, {});
  RequireReplaceable(file);
  // Written beside its place and then renamed, so that a failure keeps the last backup.
  const fs::path target = fs::weakly_canonical(fs::absolute(file));
  const TempFolder folder(target.parent_path());
  const ExportSummary summary =
      WriteCopy(workspace, folder.path() / "gallery.db", file, with_rejections);
  fs::rename(folder.path() / "gallery.db", target);
  return summary;
}

ExportSummary ExportGallery(const Workspace& workspace, std::ostream& bytes,
                            const std::string& name, bool with_rejections) {
  workspace.RequirePeople();
  const TempFolder folder;
  const ExportSummary summary =
      WriteCopy(workspace, folder.path() / "gallery.db",
                "a working copy in " + folder.path().parent_path().string(), with_rejections);
  std::ifstream in(folder.path() / "gallery.db", std::ios::binary);
  if (!(bytes << in.rdbuf() << std::flush) || in.peek() != EOF)
    throw MakeError(ErrorKind::kCannotWrite,
                    "cannot write all of the gallery to {}; check where that leads", name);
  return summary;
}

}  // namespace facetally
