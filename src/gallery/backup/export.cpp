#include "gallery/backup/export.h"

#include <filesystem>
#include <fstream>

#include "util/staged_file.h"
#include "util/text.h"
#include "workspace/outputs.h"

namespace facetally {
namespace {

namespace fs = std::filesystem;

void RequireReplaceable(const std::string& file, bool with_sightings) {
  const fs::path sightings = FilesOfGallery(file).back();
  if (with_sightings && fs::exists(sightings) && FailureOf([&] { Gallery(file).sightings(); })) {
    throw MakeError(ErrorKind::kCannotWrite,
                    "{} exists and is not a gallery's sightings; choose another name",
                    sightings.string());
  }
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

std::int64_t CopySightingsTo(const Gallery& gallery, const fs::path& file) {
  Gallery copy(file);
  std::map<PersonId, PersonId> same;
  for (const Person& person : copy.People()) same[person.id] = person.id;
  std::int64_t count = 0;
  copy.PrepareSightings();
  gallery.Read([&] {
    copy.WriteSightings([&] {
      count = copy.AddSightingsOf(gallery, same);
      copy.expiry().Suspend();
    });
  });
  return count;
}

// `place` is how a failure speaks of the file.
ExportSummary WriteCopy(const Workspace& workspace, const fs::path& file, const std::string& place,
                        const ExportExtras& extras) {
  return workspace.gallery().Use([&](const Gallery& gallery) {
    gallery.Check();
    try {
      ExportSummary summary = CopyGallery(gallery, file, extras.rejections);
      if (extras.sightings) summary.sightings = CopySightingsTo(gallery, file);
      summary.sightings_left_out =
          !extras.sightings && gallery.shared() && !gallery.index().empty();
      return summary;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kStorage || error.subjects()[0].empty()) throw;
      // All of the gallery has just been read, so the fault is the copy's.
      throw MakeError(ErrorKind::kCannotWrite, "cannot write {}: {}; check the free space there",
                      place, error.subjects()[0]);
    }
  });
}

}  // namespace

ExportSummary ExportGallery(const Workspace& workspace, const std::string& file,
                            const ExportExtras& extras) {
  if (file.empty()) throw InvalidArgument("give the name of the file to write");
  if (IsDatabaseAddress(file))
    throw InvalidArgument("an export is a file; to fill a database, import a file into it");
  const auto has_none = [](const Gallery& gallery) { return gallery.index().empty(); };
  if (!extras.sightings || workspace.gallery().Read(has_none)) workspace.RequirePeople();
  CheckOutputs(workspace.config(), {file, extras.sightings ? FilesOfGallery(file).back() : ""}, {});
  RequireReplaceable(file, extras.sightings);
  StagedFile gallery(file, StagedFile::Kind::kDatabase);
  const ExportSummary summary = WriteCopy(workspace, gallery.path(), file, extras);
  if (extras.sightings) {
    StagedFile sightings(FilesOfGallery(fs::weakly_canonical(fs::absolute(file))).back(),
                         StagedFile::Kind::kDatabase);
    fs::rename(FilesOfGallery(gallery.path()).back(), sightings.path());
    sightings.Commit();
  }
  gallery.Commit();
  return summary;
}

ExportSummary ExportGallery(const Workspace& workspace, std::ostream& bytes,
                            const std::string& name, bool with_rejections) {
  workspace.RequirePeople();
  const TempFolder folder;
  const ExportSummary summary =
      WriteCopy(workspace, folder.path() / "gallery.db",
                "a working copy in " + folder.path().parent_path().string(), {with_rejections});
  std::ifstream in(folder.path() / "gallery.db", std::ios::binary);
  if (!(bytes << in.rdbuf() << std::flush) || in.peek() != EOF)
    throw MakeError(ErrorKind::kCannotWrite,
                    "cannot write all of the gallery to {}; check where that leads", name);
  return summary;
}

}  // namespace facetally
