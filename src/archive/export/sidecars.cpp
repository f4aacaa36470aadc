#include "archive/export/sidecars.h"

#include "archive/export/xmp.h"
#include "archive/find.h"
#include "archive/folders.h"
#include "media/input/media_folder.h"
#include "media/input/source_name.h"
#include "media/input/tagged_faces.h"
#include "util/output_file.h"

namespace facetally {
namespace fs = std::filesystem;

Sidecars::Sidecars(Workspace& workspace, std::span<const Stretch> found) : workspace_(workspace) {
  for (const Stretch& stretch : found) named_.try_emplace(stretch.file->id);
  if (found.empty()) return;
  const Query everyone{.within = named_.size() == 1 ? found.front().file->path : ""};
  for (Stretch& stretch : FindStretches(workspace, everyone, {})) {
    if (const auto file = named_.find(stretch.file->id); file != named_.end())
      file->second.push_back(std::move(stretch));
  }
}

std::optional<std::string> Sidecars::Merged(const IndexedFile& file, const std::string& earlier,
                                            bool copy) const {
  if (file.is_photo()) RequireReadableFile(file.path);
  return Xmp(named_.at(file.id), file.is_photo() ? OrientationOf(file.path) : Orientation(),
             earlier, copy);
}

std::string Sidecars::TextOf(const IndexedFile& file) const {
  if (std::optional<std::string> text = Merged(file, "")) return std::move(*text);
  throw BadInput("the names in {} cannot be written as XMP", file.path);
}

bool Sidecars::Write(const IndexedFile& file, const fs::path& sidecar,
                     const fs::path& earlier) const {
  std::optional<std::string> text;
  const std::optional<Error> failure =
      FailureOf([&] { text = Merged(file, SidecarText(earlier), sidecar != earlier); });
  if (text) {
    WriteFile(sidecar, *text);
    return true;
  }
  workspace_.Warn({WarningKind::kSkippedInput,
                   failure
                       ? fmt::format("{} was not written: {}", sidecar.string(), failure->what())
                       : earlier.string() + " is there already and cannot be read as XMP, so "
                                            "it was left as it is"});
  return false;
}

bool Sidecars::WriteTo(const IndexedFile& file, const fs::path& sidecar) const {
  return Write(file, sidecar, sidecar);
}

bool Sidecars::HasNamesake(const fs::path& file) {
  const auto [folder, is_new] = stems_.try_emplace(file.parent_path());
  if (is_new) {
    for (const std::string& other : MediaDirectlyIn(folder->first))
      ++folder->second[fs::path(other).stem()];
  }
  return folder->second[file.stem()] > 1;
}

std::vector<std::string> Sidecars::WriteBeside(const IndexedFile& file, const fs::path& place) {
  const auto [brief, full] = SidecarsOf(place);
  std::vector<std::string> written;
  const auto write = [&](const fs::path& sidecar, const fs::path& earlier) {
    if (Write(file, sidecar, earlier)) written.push_back(sidecar);
  };
  if (brief == full || !fs::exists(brief)) {
    write(full, full);
    return written;
  }
  // Photo tools that find both read only the one with the full name.
  bool others_use_full = fs::exists(full);
  FailureOf([&] { others_use_full = others_use_full && !IsOnlyOurXmp(SidecarText(full)); });
  if (fs::exists(file.path) && HasNamesake(file.path)) {
    // The brief one cannot hold the faces of two files, so each gets a copy of it.
    write(full, others_use_full ? full : brief);
    return written;
  }
  write(brief, brief);
  if (others_use_full) {
    write(full, full);
  } else if (!written.empty()) {
    fs::remove(full);
  }
  return written;
}

std::vector<std::string> Sidecars::WithdrawNames(Workspace& workspace, const std::string& within,
                                                 bool in_archive) {
  Sidecars all(workspace, {});
  for (Stretch& stretch : FindStretches(workspace, {.within = within}, {}))
    all.named_[stretch.file->id].push_back(std::move(stretch));
  std::vector<std::string> written;
  for (const IndexedFile& file : FilesWithin(workspace, within)) {
    const fs::path path = file.path;
    if (file.is_camera() || !fs::exists(path)) continue;
    if (in_archive && !IsInArchiveWithSidecars(workspace.config(), path)) continue;
    const auto is_lost = [&named = all.named_[file.id]](const std::string& name) {
      return std::ranges::count(named, std::vector{name}, &Stretch::names) == 0;
    };
    for (const fs::path& stem : {path, path.parent_path() / path.stem()}) {
      const fs::path sidecar = SidecarNamed(stem);
      std::vector<std::string> ours;
      FailureOf([&] { ours = OurNamesInXmp(SidecarText(sidecar)); });
      if (std::ranges::any_of(ours, is_lost) && (stem == path || !all.HasNamesake(path)) &&
          all.WriteTo(file, sidecar))
        written.push_back(sidecar);
    }
  }
  return written;
}

}  // namespace facetally
