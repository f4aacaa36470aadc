#include "archive/indexing.h"

#include "archive/folders.h"
#include "media/input/source_name.h"
#include "media/input/tagged_faces.h"
#include "util/fingerprint.h"

namespace facetally {
namespace {

void ReadHere(IndexPlan& plan, const MediaReader& reader,
              const std::function<void(double)>& progress) {
  const std::vector<FilePart>& parts = plan.parts();
  std::vector<Media> files;
  std::vector<double> bytes_before{0};
  for (const FilePart& part : parts) {
    files.push_back({part.path});
    bytes_before.push_back(bytes_before.back() + part.bytes);
  }
  bytes_before.push_back(bytes_before.back());
  const auto in_bytes = [&](double done, double /*total*/) {
    const std::size_t whole = std::min(static_cast<std::size_t>(std::max(done, 0.0)), files.size());
    progress(
        std::lerp(bytes_before[whole], bytes_before[whole + 1], done - static_cast<double>(whole)));
  };
  [[maybe_unused]] const std::future<void> loading = reader.models.PrepareAside();
  std::vector<std::unique_ptr<PartResult>> results(parts.size());
  RunBatch(
      files, reader.pipeline.threads, in_bytes,
      [&](std::size_t i, const Progress& within) {
        results[i] = std::make_unique<PartResult>(ReadPart(parts[i], reader, within));
      },
      [&](std::size_t i) { plan.Deliver(i, std::move(*std::exchange(results[i], nullptr))); });
}

// The copy that an upload left would only be indexed again, and a later one of its name would
// inherit its sidecars.
void DeleteIfUploaded(const Config& config, const std::filesystem::path& file) {
  if (!LiesIn(file, UploadsFolder(config))) return;
  std::filesystem::remove(file);
  for (const std::filesystem::path& sidecar : SidecarsOf(file)) {
    for (const char* kind : {".srt", ".vtt"})
      std::filesystem::remove(std::filesystem::path(sidecar).replace_extension(kind));
    std::filesystem::remove(sidecar);
  }
}

std::int64_t Forget(const Workspace& workspace,
                    const std::function<std::vector<FilePath>(const Gallery&)>& choose) {
  std::int64_t forgotten = 0;
  workspace.gallery().Use([&](Gallery& gallery) {
    gallery.WriteSightings([&] {
      for (const FilePath& path : choose(gallery)) gallery.files().RemovePath(path.path);
      forgotten = gallery.files().RemovePathless();
    });
    workspace.writer().Scrub(gallery, Scrubbed::kSightings);
  });
  return forgotten;
}

}  // namespace

IndexedFile RequireFile(const Gallery& gallery, FileId file) {
  if (std::optional<IndexedFile> found = gallery.files().Find(file)) return std::move(*found);
  throw MakeError(ErrorKind::kNotFound, "the index has no file {}", file);
}

IndexReport IndexFiles(Workspace& workspace, const std::vector<std::string>& paths,
                       const Monitor& monitor, const IndexPlan::OnFailure& on_failure,
                       const PartReader& elsewhere) try {
  IndexPlan plan(workspace, paths, monitor, on_failure);
  double total = 0;
  for (const FilePart& part : plan.parts()) total += part.bytes;
  const auto progress = [&, stage = monitor.Stage("Indexing")](double done) { stage(done, total); };
  if (!plan.parts().empty()) {
    elsewhere ? elsewhere(plan, progress)
              : ReadHere(plan, workspace.Reader(plan.models(), monitor), progress);
  }
  return plan.Finish();
} catch (const Error& error) {
  if (error.kind() != ErrorKind::kInterrupted) throw;
  throw Error(error.kind(),
              "interrupted; the files that were finished are kept, so index again to carry on");
}

std::int64_t ForgetFiles(Workspace& workspace, const std::vector<std::string>& paths) {
  std::vector<FilePath> uploads;
  const std::int64_t forgotten = Forget(workspace, [&](const Gallery& gallery) {
    const IndexedFiles files = gallery.files();
    std::vector<FilePath> all;
    for (const std::string& path : paths) {
      const std::vector<FilePath> within = files.PathsWithin(IndexedPath(path));
      if (within.empty())
        throw MakeError(ErrorKind::kNotFound, "the index has nothing from {}", PublicName(path));
      all.insert(all.end(), within.begin(), within.end());
      // Not for a folder that merely holds the gallery.
      if (LiesIn(std::filesystem::path(IndexedPath(path)) / "any",
                 UploadsFolder(workspace.config())))
        uploads.insert(uploads.end(), within.begin(), within.end());
    }
    return all;
  });
  for (const FilePath& upload : uploads) DeleteIfUploaded(workspace.config(), upload.path);
  return forgotten;
}

void ForgetFile(Workspace& workspace, FileId file) {
  std::vector<FilePath> paths;
  Forget(workspace, [&](const Gallery& gallery) {
    return paths = gallery.files().PathsOf(RequireFile(gallery, file).id);
  });
  for (const FilePath& path : paths) DeleteIfUploaded(workspace.config(), path.path);
}

std::vector<IndexedFile> ListFiles(const Workspace& workspace) {
  return workspace.gallery().Read([](const Gallery& gallery) { return gallery.files().List(); });
}

IndexedFile LocateFile(const Workspace& workspace, FileId file) {
  return workspace.gallery().Read([&](const Gallery& gallery) {
    IndexedFile found = RequireFile(gallery, file);
    const char* why = "was moved, changed or deleted; index its folder again";
    for (const FilePath& path : gallery.files().PathsOf(file)) {
      if (StampOf(path.path) != path.stamp) continue;
      found.path = path.path;
      if (MayRead(workspace.config(), path.path)) return found;
      why = "lies outside the folders that are served";
    }
    throw MakeError(ErrorKind::kNotFound, "{} {}", found.path, why);
  });
}

}  // namespace facetally
