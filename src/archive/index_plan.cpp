#include "archive/index_plan.h"

#include <cmath>
#include <set>
#include <utility>

#include "archive/file_parts.h"
#include "archive/file_tracks.h"
#include "archive/folders.h"
#include "history/refresh.h"
#include "media/input/media_folder.h"
#include "media/input/photo_metadata.h"
#include "media/input/source_name.h"
#include "media/input/video_reader.h"
#include "util/fingerprint.h"

namespace facetally {
namespace {

constexpr double kLateStartS = 0.1;  // The index is no finer than this.
constexpr double kOtherLengthS = 1;
constexpr std::size_t kProbedAtOnce = 200;

const FaceModels& ModelsToIndex(Workspace& workspace, const std::vector<std::string>& paths,
                                const Monitor& monitor) {
  if (paths.empty()) throw InvalidArgument("give at least one file or folder to index");
  return workspace.packs().Models(monitor);
}

}  // namespace

PartResult ReadPart(const FilePart& part, MediaReader reader, const Progress& progress) {
  reader.source.self_contained = true;
  reader.source.span = part.span;
  FileTracks tracks;
  if (const std::optional<Error> failure =
          FailureOf([&] { tracks = ReadTracks({part.path}, reader, progress); }))
    return *failure;
  return tracks;
}

IndexPlan::IndexPlan(Workspace& workspace, const std::vector<std::string>& paths,
                     const Monitor& monitor, OnFailure on_failure)
    : workspace_(workspace),
      on_failure_(std::move(on_failure)),
      models_(ModelsToIndex(workspace, paths, monitor)) {
  const MediaList list = ListReadable(workspace.config(), paths);
  for (const Error& problem : list.problems) Fail(problem);
  FindChanged(list.media, monitor.Stage("Looking for new files"));
  DropKnown();
  DropCopiesInBins(paths);
  Split(monitor.Stage("Looking for long files"));
}

void IndexPlan::Fail(const Error& error) {
  ++report_.failed;
  on_failure_(error);
}

bool IndexPlan::IsCurrent(const StoredFile& file) const {
  return file.pack == models_.identity() && file.clock_checked;
}

// Most files from an older format have the right times, and lack only what a probe gives. Those
// are added to `probed`; the others must be read again.
bool IndexPlan::HasRightTimes(const StoredFile& file, const std::string& path,
                              std::vector<IndexedFile>& probed) const {
  if (file.pack != models_.identity() || file.clock_checked) return IsCurrent(file);
  std::optional<IndexedFile> stored = workspace_.gallery().Read(
      [&](const Gallery& gallery) { return gallery.files().Find(file.id); });
  if (!stored) return false;
  SourceInfo info;
  if (IsPhoto(path)) {
    info.recorded_s = TakenAt(path);
  } else {
    VideoReader reader(path, {.self_contained = true}, {});
    const std::optional<Frame> first = reader.Read();
    if (!first) throw MakeError(ErrorKind::kInterrupted, "stopped while reading {}", path);
    info = reader.info();
    if (first->moment.time_s > kLateStartS ||
        (info.duration_s > 0 && std::abs(info.duration_s - stored->length_s) > kOtherLengthS))
      return false;
  }
  if (info.recorded_s != 0) stored->at_s = info.recorded_s;
  stored->timecode = info.timecode;
  stored->sound_channels = info.sound_channels;
  probed.push_back(std::move(*stored));
  return true;
}

void IndexPlan::StoreProbed(std::vector<IndexedFile>& probed) const {
  if (probed.empty()) return;
  workspace_.gallery().WriteSightings([&](Gallery& gallery) {
    for (const IndexedFile& file : probed) gallery.files().SetClock(file);
  });
  probed.clear();
}

// The contents of the files that are not in the index under their path as they are.
void IndexPlan::FindChanged(const std::vector<Media>& files, const Progress& progress) {
  std::map<std::string, std::size_t> index_of;
  std::vector<IndexedFile> probed;
  for (const Media& file : files) {
    progress(static_cast<double>(&file - files.data()), static_cast<double>(files.size()));
    const std::optional<Error> failure = FailureOf([&] {
      if (KindOf(file.source) == SourceKind::kFile) RequireReadableFile(file.source);
      const FilePath found{IndexedPath(file.source), 0, StampOf(file.source)};
      if (found.stamp.empty())
        throw MakeError(ErrorKind::kLiveSource, "{} is not a file", PublicName(file.source));
      const std::optional<StoredFile> stored = workspace_.gallery().Read(
          [&](const Gallery& gallery) { return gallery.files().At(found.path); });
      if (stored && stored->stamp == found.stamp && HasRightTimes(*stored, found.path, probed)) {
        ++report_.known;
        return;
      }
      const auto [entry, is_new] =
          index_of.try_emplace(FingerprintOf(found.path), contents_.size());
      if (is_new) {
        contents_.push_back({entry->first, {}});
        const std::optional<StoredFile> moved = workspace_.gallery().Read(
            [&](const Gallery& gallery) { return gallery.files().WithContent(entry->first); });
        if (moved) FailureOf([&] { HasRightTimes(*moved, found.path, probed); });
      }
      contents_[entry->second].paths.push_back(found);
    });
    if (failure && failure->kind() == ErrorKind::kDatabaseAway) throw Error(*failure);
    if (failure) Fail(*failure);
    if (probed.size() >= kProbedAtOnce) StoreProbed(probed);
  }
  StoreProbed(probed);
}

// Notes where known contents have moved. All in one transaction, since two files may have swapped
// their names. What is to be read again keeps its tracks until the new ones are stored.
void IndexPlan::DropKnown() {
  if (contents_.empty()) return;
  workspace_.gallery().Use([&](Gallery& gallery) {
    gallery.PrepareSightings();
    gallery.WriteSightings([&] {
      const IndexedFiles files = gallery.files();
      std::erase_if(contents_, [&](const Content& content) {
        const std::optional<StoredFile> known = files.WithContent(content.fingerprint);
        if (!known) return false;
        const FileId file = known->id;
        for (const FilePath& old : files.PathsOf(file)) {
          if (StampOf(old.path).empty()) files.RemovePath(old.path);
        }
        for (const FilePath& path : content.paths) files.SetPath({path.path, file, path.stamp});
        if (!IsCurrent(*known)) return false;
        report_.known += std::ssize(content.paths);
        return true;
      });
      files.RemovePathless();
    });
  });
}

// An older index may have them, and a snapshot's path would be given in place of the live file's.
void IndexPlan::DropCopiesInBins(const std::vector<std::string>& folders) const {
  const std::vector<std::string> copies = workspace_.gallery().Read([&](const Gallery& gallery) {
    std::vector<FilePath> binned;
    std::set<FileId> live;
    for (const std::string& folder : folders) {
      const std::string root = IndexedPath(folder);
      for (FilePath& one : gallery.files().PathsWithin(root)) {
        const std::filesystem::path inside =
            one.path.substr(std::min(root.size(), one.path.size()));
        if (std::ranges::any_of(inside, [](const auto& name) { return IsHidden(name); })) {
          binned.push_back(std::move(one));
        } else {
          live.insert(one.file);
        }
      }
    }
    std::vector<std::string> paths;
    for (const FilePath& one : binned) {
      if (live.contains(one.file)) paths.push_back(one.path);
    }
    return paths;
  });
  if (copies.empty()) return;
  workspace_.gallery().WriteSightings([&](Gallery& gallery) {
    for (const std::string& path : copies) gallery.files().RemovePath(path);
  });
}

void IndexPlan::Split(const Progress& progress) {
  for (Content& content : contents_) {
    progress(static_cast<double>(&content - contents_.data()),
             static_cast<double>(contents_.size()));
    const FilePath& file = content.paths.front();
    const std::vector<TimeSpan> spans = PartsOf({file.path});
    content.parts = spans.size();
    const double bytes = std::stod(file.stamp) / static_cast<double>(spans.size());
    for (const TimeSpan& span : spans)
      parts_.push_back({file.path, content.fingerprint, span, bytes});
  }
}

void IndexPlan::Deliver(std::size_t part, PartResult result) {
  if (part >= parts_.size()) throw InvalidArgument("there is no task {}", part);
  if (part >= next_part_) results_.insert(std::pair(part, std::move(result)));
  for (; next_content_ < contents_.size(); ++next_content_) {
    const Content& content = contents_[next_content_];
    const auto end = results_.lower_bound(next_part_ + content.parts);
    if (std::cmp_less(std::distance(results_.begin(), end), content.parts)) return;
    Conclude(content);
    results_.erase(results_.begin(), end);
    next_part_ += content.parts;
  }
}

void IndexPlan::Conclude(const Content& content) {
  const std::string& path = content.paths.front().path;
  FileTracks whole;
  for (std::size_t part = next_part_; part < next_part_ + content.parts; ++part) {
    const PartResult& result = results_.at(part);
    if (const Error* failure = std::get_if<Error>(&result)) {
      const bool named = std::string_view(failure->what()).find(path) != std::string_view::npos;
      return Fail(named ? *failure : InContext(path, *failure));
    }
    const auto& tracks = std::get<FileTracks>(result);
    part == next_part_ ? void(whole = tracks) : AppendPart(whole, tracks);
  }
  Store(content, whole);
}

void IndexPlan::Store(const Content& content, FileTracks& found) {
  const std::string& first_path = content.paths.front().path;
  if (found.file.at_s == 0) found.file.at_s = ModifiedAt(first_path);
  workspace_.gallery().Use([&](Gallery& gallery) {
    gallery.PrepareSightings();
    gallery.WriteSightings([&] {
      const IndexedFiles files = gallery.files();
      const std::optional<StoredFile> known = files.WithContent(content.fingerprint);
      const FileId replaced = files.At(first_path).value_or(StoredFile()).id;
      const FileId file =
          known && IsCurrent(*known)  // Then another process was quicker.
              ? known->id
              : StoreFileTracks(gallery, models_, first_path, content.fingerprint, found, replaced);
      std::set<FileId> edited;
      for (const FilePath& path : content.paths) {
        edited.insert(files.At(path.path).value_or(StoredFile()).id);
        files.SetPath({path.path, file, path.stamp});
      }
      if (!std::ranges::includes(std::set{FileId{0}, file}, edited)) files.RemovePathless();
    });
  });
  ++report_.indexed;
  report_.known += std::ssize(content.paths) - 1;
  report_.tracks += std::ssize(found.tracks);
  if (found.damage) workspace_.Warn({WarningKind::kDamagedInput, *found.damage});
}

IndexReport IndexPlan::Finish() {
  if (next_part_ < parts_.size())
    throw InvalidArgument("{} is not done yet", parts_[next_part_].path);
  ReclusterIfBehind(workspace_);
  return report_;
}

}  // namespace facetally
