#include "archive/folders.h"

#include <glib.h>
#include <utime.h>

#include "archive/indexing.h"
#include "gallery/enroll/tagged.h"
#include "media/input/tagged_faces.h"
#include "util/fingerprint.h"
#include "util/sha256.h"
#include "util/staged_file.h"
#include "util/text.h"

namespace facetally {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t kLongestUploadName = 240;  // With room for a number.
constexpr std::ptrdiff_t kDeepestUpload = 16;

fs::path SafeRelativePath(const std::string& name) {
  const fs::path path = Printable(name);
  const auto is_unfit = [](const fs::path& part) {
    return part.empty() || IsHidden(part) || part.string().size() > kLongestUploadName;
  };
  if (path.empty() || path.is_absolute() || std::ranges::any_of(path, is_unfit) ||
      std::distance(path.begin(), path.end()) > kDeepestUpload)
    throw InvalidArgument("{} is hidden, or its name is too long; rename it", Printable(name));
  return path;
}

}  // namespace

fs::path UploadsFolder(const Config& config) { return BesideGallery(config.gallery, ".uploads"); }

std::vector<std::string> ArchiveFolders(const Config& config, bool watched) {
  std::vector<std::string> given = config.server.folders;
  if (!watched) std::ranges::copy(config.server.archive, std::back_inserter(given));
  std::error_code absent;
  if (const fs::path uploads = UploadsFolder(config); !fs::is_empty(uploads, absent) && !absent)
    given.push_back(uploads);
  std::vector<std::string> folders;
  for (const std::string& folder : given) {
    const std::string path = IndexedPath(folder);
    if (std::ranges::count(folders, path) == 0) folders.push_back(path);
  }
  return folders;
}

void RequireFolders(const Config& config) {
  for (const std::string& folder : config.server.folders) ListSubfolders(folder);
}

bool LiesIn(const fs::path& file, const fs::path& folder) {
  std::error_code failed;
  const std::string top = fs::canonical(folder, failed) / "";
  if (failed) return false;
  const fs::path real = fs::weakly_canonical(file, failed);
  return real.string().starts_with(top) &&
         !fs::is_symlink(real, failed);  // That leads nowhere yet.
}

bool IsInArchive(const Config& config, const std::string& file) {
  const auto holds_it = std::bind_front(LiesIn, fs::path(file));
  return std::ranges::any_of(config.server.folders, holds_it) ||
         std::ranges::any_of(config.server.archive, holds_it) || holds_it(UploadsFolder(config));
}

bool IsInArchiveWithSidecars(const Config& config, const std::string& file) {
  const auto inside = [&](const fs::path& path) { return IsInArchive(config, path); };
  return inside(file) && std::ranges::all_of(SidecarsOf(file), inside);
}

bool MayRead(const Config& config, const std::string& file) {
  return config.server.folders.empty() || IsInArchive(config, file);
}

MediaList ListReadable(const Config& config, const std::vector<std::string>& paths) {
  MediaList list = ListMedia(MediaNamed(paths));
  std::erase_if(list.media, [&](const Media& file) { return !MayRead(config, file.source); });
  return list;
}

EnrollReport EnrollTaggedInArchive(Workspace& workspace, const Monitor& monitor) {
  const Config& config = workspace.config();
  std::vector<Media> photos = ListReadable(config, ArchiveFolders(config)).media;
  std::erase_if(photos, [&](const Media& photo) {
    return !std::ranges::all_of(SidecarsOf(photo.source),
                                [&](const fs::path& sidecar) { return MayRead(config, sidecar); });
  });
  return EnrollTagged(workspace, photos, monitor);
}

std::string KeepUpload(const Config& config, const std::string& file, const std::string& name,
                       double modified_s) {
  const fs::path wanted = UploadsFolder(config) / SafeRelativePath(name);
  const bool sidecar = Lower(wanted.extension()) == ".xmp";
  if (!sidecar && !IsMedia(file)) throw BadInput("{} is neither a photo nor a clip", file);
  static std::mutex naming;
  const std::scoped_lock lock(naming);
  fs::path place = wanted;
  for (int copy = 2; !sidecar && fs::exists(place); ++copy) {
    if (fs::is_regular_file(place) && Sha256OfFile(place) == Sha256OfFile(file)) return place;
    place.replace_filename(
        fmt::format("{} ({}){}", wanted.stem().string(), copy, wanted.extension().string()));
  }
  if (g_mkdir_with_parents(place.parent_path().c_str(), 0700) != 0) throw CannotWrite(place);
  StagedFile staged(place, StagedFile::Kind::kDatabase);
  std::error_code failed;
  if (!fs::copy_file(file, staged.path(), failed)) throw CannotWrite(place);
  const auto when = static_cast<std::time_t>(modified_s);
  const utimbuf times{when, when};
  if (when > 0) utime(staged.path().c_str(), &times);
  staged.Commit();
  return place;
}

void RemoveUploads(Workspace& workspace) {
  const fs::path uploads = UploadsFolder(workspace.config());
  const std::optional<Error> failure = FailureOf([&] { ForgetFiles(workspace, {uploads}); });
  if (failure && failure->kind() != ErrorKind::kNotFound) throw Error(*failure);
  fs::remove_all(uploads);
}

}  // namespace facetally
