#include "engine/archive/indexing.h"

#include "core/fingerprint.h"
#include "core/text.h"
#include "engine/archive/names.h"
#include "identify/mean_face.h"
#include "media/input/media_folder.h"
#include "media/input/source_name.h"
#include "pipeline/whole_tracks.h"

namespace facetally {
namespace {

// One content, with the paths at which it was just found.
struct Content {
  std::string fingerprint;
  std::vector<FilePath> paths;
};

void StoreTracks(const Gallery& gallery, const Content& content, const FileTracks& found,
                 FileId file) {
  const Sightings sightings = gallery.sightings();
  const Index index = gallery.index();
  const std::string name = std::filesystem::path(content.paths.front().path).filename();
  std::map<TrackId, SightingId> stored;
  for (const WholeTrack& track : found.tracks) {
    Sighting sighting;
    sighting.label =
        fmt::format("{}@{}#{}-{}", name, Timecode(track.start_s), file, NumberOf(track.id));
    sighting.at_s = found.file.at_s + track.start_s;
    sighting.time_s = track.start_s;
    sighting.length_s = track.end_s - track.start_s;
    sighting.file = file;
    sighting.best_s = track.middle_s;
    sighting.box = track.box;
    const SightingId id = sightings.Put(sighting);
    sightings.SetFaces(id, track.crops);
    sightings.SetFeatures(id, track.faces);
    std::vector<SightingId> beside;
    for (const TrackId other : track.beside) {
      if (stored.contains(other)) beside.push_back(stored[other]);
    }
    index.Add(id, WeightedCentre(track.faces), track.clear, beside);
    stored[track.id] = id;
  }
}

class Indexer {
 public:
  Indexer(Workspace& workspace, const Monitor& monitor,
          const std::function<void(const Error&)>& on_failure)
      : workspace_(workspace),
        monitor_(monitor),
        on_failure_(on_failure),
        models_(workspace.Models(monitor)) {}

  IndexReport Run(const std::vector<std::string>& paths) {
    const MediaList list = ListMedia(MediaNamed(paths));
    for (const Error& problem : list.problems) Fail(problem);
    ReadAll(Unknown(Changed(list.media)));
    SettleGroups(workspace_);
    return report_;
  }

 private:
  void Fail(const Error& error) {
    ++report_.failed;
    on_failure_(error);
  }

  // The contents of the files that are not in the index under their path as they are.
  std::vector<Content> Changed(const std::vector<Media>& files) {
    const Progress progress = monitor_.Stage("Looking for new files");
    std::vector<Content> contents;
    std::map<std::string, std::size_t> index_of;
    for (const Media& file : files) {
      progress(static_cast<double>(&file - files.data()), static_cast<double>(files.size()));
      const std::optional<Error> failure = FailureOf([&] {
        if (KindOf(file.source) == SourceKind::kFile) RequireReadableFile(file.source);
        const FilePath found{IndexedPath(file.source), 0, StampOf(file.source)};
        if (found.stamp.empty())
          throw MakeError(ErrorKind::kLiveSource, "{} is not a file", PublicName(file.source));
        if (workspace_.gallery().Read([&](const Gallery& gallery) {
              return gallery.files().At(found.path, found.stamp, models_.identity()) != 0;
            })) {
          ++report_.known;
          return;
        }
        const auto [entry, is_new] =
            index_of.try_emplace(FingerprintOf(found.path), contents.size());
        if (is_new) contents.push_back({entry->first, {}});
        contents[entry->second].paths.push_back(found);
      });
      if (failure) Fail(*failure);
    }
    return contents;
  }

  // Notes where known contents have moved, and returns the others. All in one transaction, since
  // two files may have swapped their names.
  std::vector<Content> Unknown(std::vector<Content> contents) {
    if (contents.empty()) return contents;
    workspace_.gallery().Use([&](Gallery& gallery) {
      gallery.PrepareSightings();
      gallery.WriteSightings([&] {
        const IndexedFiles files = gallery.files();
        std::erase_if(contents, [&](const Content& content) {
          const FileId file = files.WithContent(content.fingerprint, models_.identity());
          for (const FilePath& path : content.paths) files.RemovePath(path.path);
          if (file == 0) return false;
          for (const FilePath& old : files.PathsOf(file)) {
            if (StampOf(old.path).empty()) files.RemovePath(old.path);
          }
          for (const FilePath& path : content.paths) files.SetPath({path.path, file, path.stamp});
          report_.known += std::ssize(content.paths);
          return true;
        });
        files.RemovePathless();
      });
    });
    return contents;
  }

  void ReadAll(const std::vector<Content>& contents) {
    if (contents.empty()) return;
    std::vector<Media> files;
    std::vector<double> bytes_before{0};  // A file's size foretells its time better than a count.
    for (const Content& content : contents) {
      files.push_back({content.paths.front().path});
      bytes_before.push_back(bytes_before.back() + std::stod(content.paths.front().stamp));
    }
    bytes_before.push_back(bytes_before.back());
    const auto progress = [&, stage = monitor_.Stage("Indexing")](double done, double /*total*/) {
      const std::size_t whole =
          std::min(static_cast<std::size_t>(std::max(done, 0.0)), files.size());
      stage(std::lerp(bytes_before[whole], bytes_before[whole + 1],
                      done - static_cast<double>(whole)),
            bytes_before.back());
    };
    MediaReader reader = workspace_.Reader(models_, monitor_);
    reader.source.self_contained = true;
    [[maybe_unused]] const std::future<void> loading = models_.PrepareAside();
    std::map<std::size_t, FileTracks> found;
    std::map<std::size_t, Error> failures;
    std::mutex mutex;
    const auto read = [&](std::size_t i, const Progress& within) {
      FileTracks tracks;
      const std::optional<Error> failure =
          FailureOf([&] { tracks = ReadTracks(files[i], reader, within); });
      const std::scoped_lock lock(mutex);
      failure ? void(failures.emplace(i, *failure)) : void(found[i] = std::move(tracks));
    };
    RunBatch(files, reader.pipeline.threads, progress, read, [&](std::size_t i) {
      std::unique_lock lock(mutex);
      auto tracks = found.extract(i);
      const auto failure = failures.extract(i);
      lock.unlock();
      if (tracks) return Store(contents[i], tracks.mapped());
      const bool named =
          std::string_view(failure.mapped().what()).find(files[i].source) != std::string_view::npos;
      Fail(named ? failure.mapped() : InContext(files[i].source, failure.mapped()));
    });
  }

  void Store(const Content& content, FileTracks& found) {
    if (found.file.at_s == 0) found.file.at_s = ModifiedAt(content.paths.front().path);
    workspace_.gallery().Use([&](Gallery& gallery) {
      gallery.PrepareSightings();
      gallery.WriteSightings([&] {
        const IndexedFiles files = gallery.files();
        FileId file = files.WithContent(content.fingerprint, models_.identity());
        if (file == 0) {  // Or another process was quicker.
          file = files.Add(found.file, content.fingerprint, models_.identity());
          StoreTracks(gallery, content, found, file);
        }
        for (const FilePath& path : content.paths) files.SetPath({path.path, file, path.stamp});
      });
    });
    ++report_.indexed;
    report_.known += std::ssize(content.paths) - 1;
    report_.tracks += std::ssize(found.tracks);
    if (found.damage) workspace_.Warn({WarningKind::kDamagedInput, *found.damage});
  }

  Workspace& workspace_;
  const Monitor& monitor_;
  const std::function<void(const Error&)>& on_failure_;
  const FaceModels& models_;
  IndexReport report_;
};

std::int64_t Forget(const Workspace& workspace,
                    const std::function<std::vector<FilePath>(const IndexedFiles&)>& choose) {
  std::int64_t forgotten = 0;
  workspace.gallery().Use([&](Gallery& gallery) {
    gallery.WriteSightings([&] {
      for (const FilePath& path : choose(gallery.files())) gallery.files().RemovePath(path.path);
      forgotten = gallery.files().RemovePathless();
    });
    gallery.ScrubSightings();
  });
  return forgotten;
}

Error NoSuchFile(FileId file) {
  return MakeError(ErrorKind::kNotFound, "the index has no file {}", file);
}

}  // namespace

std::string IndexedPath(const std::string& path) {
  namespace fs = std::filesystem;
  if (path.empty()) throw InvalidArgument("a path is empty; give a file or a folder");
  const fs::path whole = fs::absolute(path);
  std::error_code ignored;
  return fs::is_directory(whole, ignored)
             ? fs::weakly_canonical(whole, ignored)
             : fs::weakly_canonical(whole.parent_path(), ignored) / whole.filename();
}

IndexReport IndexFiles(Workspace& workspace, const std::vector<std::string>& paths,
                       const Monitor& monitor,
                       const std::function<void(const Error&)>& on_failure) try {
  if (paths.empty()) throw InvalidArgument("give at least one file or folder to index");
  return Indexer(workspace, monitor, on_failure).Run(paths);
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
