#include "engine/archive/exports.h"

#include "core/output_file.h"
#include "engine/archive/indexing.h"
#include "engine/archive/sidecars.h"
#include "engine/outputs.h"
#include "media/input/photo.h"
#include "media/jpeg.h"
#include "media/output/video_writer.h"
#include "sinks/archive_text.h"
#include "sinks/subtitles.h"
#include "sinks/timelines.h"

namespace facetally {
namespace {

namespace fs = std::filesystem;

constexpr double kPhotoShownS = 2;
constexpr int kPreviewPx = 1920;

bool IsPerFile(const std::string& format) {
  return format == "vtt" || format == "srt" || format == "xmp";
}

// Those that the format can hold.
std::vector<Stretch> Suited(std::span<const Stretch> stretches, const std::string& format) {
  std::vector<Stretch> suited;
  std::ranges::copy_if(stretches, std::back_inserter(suited), [&](const Stretch& stretch) {
    if (format == "xmp" && stretch.names.empty()) return false;
    return !stretch.file->is_camera() &&
           (!stretch.file->is_photo() || format == "xmp" || format == "video");
  });
  return suited;
}

std::vector<std::string> PathsOf(std::span<const Stretch> stretches) {
  std::vector<std::string> paths;
  for (const Stretch& stretch : stretches) {
    if (paths.empty() || paths.back() != stretch.file->path) paths.push_back(stretch.file->path);
  }
  return paths;
}

fs::path CommonFolder(const std::vector<std::string>& sorted) {
  const auto differs = std::ranges::mismatch(sorted.front(), sorted.back()).in1;
  return fs::path(std::string(sorted.front().begin(), differs)).parent_path();
}

void RequireOneFile(std::span<const Stretch> stretches, const std::string& format) {
  if (const std::size_t files = PathsOf(stretches).size(); files > 1)
    throw MakeError(ErrorKind::kSeveralFiles, "{} is for one file, and {} were found", format,
                    files);
}

cv::Mat ForScreen(const Picture& picture) {
  const double scale =
      std::min(1.0, 1.0 * kPreviewPx / std::max(picture.size().width, picture.size().height));
  const cv::Size size(cv::Size2d(picture.size()) * scale);
  return picture.Crop(picture.bounds(), {std::max(size.width, 1), std::max(size.height, 1)},
                      Interpolation::kSmooth);
}

// One video that stretches are added to.
class Reel {
 public:
  Reel(std::string file, double fps, double length_s, const std::stop_token& stop)
      : file_(std::move(file)),
        info_{.fps = fps, .duration_s = length_s, .has_sound = true},
        stop_(stop) {}

  void AddPhoto(const std::string& photo) {
    const cv::Mat image = ForScreen(ReadPhoto(photo).picture);
    for (int i = 0; i < kPhotoShownS * info_.fps; ++i)
      Writer(image).Write(image, at_s_ + i / info_.fps);
    at_s_ += kPhotoShownS;
  }

  void AddClip(const std::string& clip, const TimeSpan& span, int threads,
               const Progress& progress) {
    const std::unique_ptr<Source> source = OpenSource(
        clip, {.span = span, .threads = threads, .sound = true, .self_contained = true}, stop_);
    const auto add_sound = [&](std::vector<Sound> sound) {
      std::erase_if(sound, [&](const Sound& packet) {
        return packet.time_s < span.start_s || packet.time_s >= span.end_s;
      });
      for (Sound& packet : sound) packet.time_s += at_s_ - span.start_s;
      if (writer_) writer_->Write(sound);
    };
    while (std::optional<Frame> frame = source->Read()) {
      const cv::Mat image = frame->picture.Bgr();
      const double time_s = at_s_ + frame->moment.time_s - span.start_s;
      Writer(image).Write(image, time_s);
      add_sound(std::move(frame->sound));
      progress(time_s, info_.duration_s);
    }
    add_sound(source->last_sound());
    at_s_ += span.end_s - span.start_s;
    progress(at_s_, info_.duration_s);
  }

  void Finish() {
    if (!writer_) throw MakeError(ErrorKind::kNotFound, "no frame was found to cut into {}", file_);
    writer_->Finish();
  }

 private:
  VideoWriter& Writer(const cv::Mat& image) {
    return writer_ ? *writer_ : writer_.emplace(file_, image.size(), info_, stop_);
  }

  const std::string file_;
  const SourceInfo info_;
  const std::stop_token stop_;
  std::optional<VideoWriter> writer_;
  double at_s_ = 0;
};

// Beside their originals, or as they lie there in `folder`.
std::vector<std::string> ExportEachFile(Workspace& workspace, const std::vector<Stretch>& suited,
                                        const std::string& format, const std::string& folder) {
  const std::vector<std::string> paths = PathsOf(suited);
  std::optional<Sidecars> sidecars;
  if (format == "xmp") sidecars.emplace(workspace, suited);
  std::vector<std::string> written;
  for (auto first = suited.begin(), last = first; first != suited.end(); first = last) {
    const IndexedFile& file = *first->file;
    last = std::find_if(first, suited.end(),
                        [&](const Stretch& other) { return other.file->path != file.path; });
    fs::path place = file.path;
    if (!folder.empty()) {
      place = folder / place.lexically_relative(CommonFolder(paths));
      std::error_code reported_by_write;
      fs::create_directories(place.parent_path(), reported_by_write);
    }
    const std::string subtitles = fmt::format("{}.{}", place.string(), format);
    if (sidecars) {
      std::ranges::move(sidecars->WriteBeside(file, place), std::back_inserter(written));
    } else if (fs::exists(fs::symlink_status(subtitles))) {
      workspace.Warn(
          {WarningKind::kSkippedInput, subtitles + " is there already, and was left as it is"});
    } else {
      WriteFile(subtitles, FormatStretches(workspace, {first, last}, format));
      written.push_back(subtitles);
    }
  }
  return written;
}

}  // namespace

std::string FormatStretches(Workspace& workspace, std::span<const Stretch> stretches,
                            const std::string& format) {
  if (format == "json") return StretchLines(stretches);
  if (format == "csv") return StretchesCsv(stretches);
  const std::vector<Stretch> suited = Suited(stretches, format);
  if (format == "otio") return Otio(suited);
  if (format == "edl") {
    for (const std::string& caveat : EdlCaveats(suited))
      workspace.Warn({WarningKind::kOther, caveat});
    return Edl(suited);
  }
  if (!IsPerFile(format))
    throw InvalidArgument("the formats are json, csv, vtt, srt, edl, otio and xmp, not '{}'",
                          format);
  RequireOneFile(suited, format);
  if (format == "xmp")
    return suited.empty() ? "" : Sidecars(workspace, suited).TextOf(*suited.front().file);
  return format == "vtt" ? WebVtt(suited) : Srt(suited);
}

std::vector<std::string> ExportStretches(Workspace& workspace, std::span<const Stretch> stretches,
                                         const std::string& format, const std::string& output) {
  const bool one_file = !output.empty() && !output.ends_with('/') && !fs::is_directory(output);
  if (!one_file && IsPerFile(format))
    return ExportEachFile(workspace, Suited(stretches, format), format, output);
  CheckOutputs(workspace.config(), {output}, PathsOf(stretches));
  if (format == "xmp") {
    const std::vector<Stretch> suited = Suited(stretches, format);
    RequireOneFile(suited, format);
    if (suited.empty() || !Sidecars(workspace, suited).WriteTo(*suited.front().file, output))
      return {};
    return {output};
  }
  const std::string text = FormatStretches(workspace, stretches, format);
  if (output.empty()) throw InvalidArgument("{} needs a file to write", format);
  WriteFile(output, text);
  return {output};
}

void CutStretches(const Workspace& workspace, std::span<const Stretch> stretches,
                  const std::string& output, const Monitor& monitor) {
  if (output.empty()) throw InvalidArgument("the video needs a file to write");
  std::vector<std::pair<IndexedFile, TimeSpan>> parts;
  std::vector<std::string> inputs;
  double fps = 0;
  for (const Stretch& stretch : Suited(stretches, "video")) {
    if (!parts.empty() && parts.back().first.id == stretch.file->id &&
        stretch.start_s <= parts.back().second.end_s) {
      parts.back().second.end_s = std::max(parts.back().second.end_s, stretch.end_s);
      continue;
    }
    parts.emplace_back(LocateFile(workspace, stretch.file->id),
                       TimeSpan{stretch.start_s, stretch.end_s});
    inputs.push_back(parts.back().first.path);
    fps = std::max(fps, stretch.file->fps);
  }
  CheckOutputs(workspace.config(), {output}, inputs);
  double length_s = 0;
  for (const auto& [file, span] : parts)
    length_s += file.is_photo() ? kPhotoShownS : span.end_s - span.start_s;
  Reel reel(output, fps > 0 ? fps : SourceInfo().fps, length_s, monitor.stop);
  for (const auto& [file, span] : parts)
    file.is_photo()
        ? reel.AddPhoto(file.path)
        : reel.AddClip(file.path, span, workspace.config().threads, monitor.Stage("Cutting"));
  monitor.ThrowIfStopped();  // A stopped clip looks like a short one.
  reel.Finish();
}

std::string PhotoPreview(const IndexedFile& photo) {
  return EncodeJpeg(ForScreen(ReadPhoto(photo.path).picture), 85);
}

}  // namespace facetally
