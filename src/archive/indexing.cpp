#include "archive/indexing.h"

#include "media/input/source_name.h"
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

std::int64_t Forget(const Workspace& workspace,
                    const std::function<std::vector<FilePath>(const IndexedFiles&)>& choose) {
  std::int64_t forgotten = 0;
  workspace.gallery().Use([&](Gallery& gallery) {
    gallery.WriteSightings([&] {
      for (const FilePath& path : choose(gallery.files())) gallery.files().RemovePath(path.path);
      forgotten = gallery.files().RemovePathless();
    });
    workspace.writer().Scrub(gallery, Scrubbed::kSightings);
  });
  return forgotten;
}

Error NoSuchFile(FileId file) {
  return MakeError(ErrorKind::kNotFound, "the index has no file {}", file);
}

}  // namespace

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
  return Forget(workspace, [&](const IndexedFiles& files) {
    std::vector<FilePath> all;
    for (const std::string& path : paths) {
      const std::vector<FilePath> within = files.PathsWithin(IndexedPath(path));
      if (within.empty())
        throw MakeError(ErrorKind::kNotFound, "the index has nothing from {}", PublicName(path));
      all.insert(all.end(), within.begin(), within.end());
    }
    return all;
  });
}

void ForgetFile(Workspace& workspace, FileId file) {
  Forget(workspace, [&](const IndexedFiles& files) {
    if (!files.Find(file)) throw NoSuchFile(file);
    return files.PathsOf(file);
  });
}

std::vector<IndexedFile> ListFiles(const Workspace& workspace) {
  return workspace.gallery().Read([](const Gallery& gallery) { return gallery.files().List(); });
}

IndexedFile LocateFile(const Workspace& workspace, FileId file) {
  return workspace.gallery().Read([&](const Gallery& gallery) {
    std::optional<IndexedFile> found = gallery.files().Find(file);
    if (!found) throw NoSuchFile(file);
    for (const FilePath& path : gallery.files().PathsOf(file)) {
      if (StampOf(path.path) != path.stamp) continue;
      found->path = path.path;
      return *found;
    }
    throw MakeError(ErrorKind::kNotFound,
                    "{} was moved, changed or deleted; index its folder again", found->path);
  });
}

}  // namespace facetally
