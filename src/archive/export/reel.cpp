#include "archive/export/reel.h"

#include "archive/indexing.h"
#include "media/input/photo.h"
#include "media/input/video_reader.h"
#include "media/jpeg.h"
#include "media/output/video_writer.h"
#include "workspace/outputs.h"

namespace facetally {
namespace {

constexpr double kPhotoShownS = 2;
constexpr int kScreenPx = 1920;
constexpr int kPhotoAmongClipsPx = 720;  // Photos enlarge a reel of clips to no more than this.

// The stretches of one file, in order and apart.
struct Excerpt {
  IndexedFile file;
  std::vector<TimeSpan> spans;
};

cv::Mat Shrunk(const Picture& picture, cv::Size size) {
  return picture.Crop(picture.bounds(), size, Interpolation::kSmooth);
}

class Reel {
 public:
  Reel(const std::string& file, const std::vector<Excerpt>& excerpts, const std::stop_token& stop)
      : info_(InfoOf(excerpts)), stop_(stop), writer_(file, info_.size, info_, stop) {}

  void AddPhoto(const std::string& photo) {
    const Picture picture = ReadPhoto(photo).picture;
    const cv::Size2d whole = picture.size();
    const double scale = std::min(info_.size.width / whole.width, info_.size.height / whole.height);
    const cv::Mat image = Shrunk(
        picture, SizeWithin(picture.size(), cvCeil(scale * std::max(whole.width, whole.height))));
    for (int i = 0; i < kPhotoShownS * info_.fps; ++i) writer_.Write(image, at_s_ + i / info_.fps);
    at_s_ += kPhotoShownS;
    empty_ = false;
  }

  // One reader serves all the spans, since some formats are skipped through from their start.
  void AddClip(const Excerpt& clip, int threads, const Progress& progress) {
    std::unique_ptr<VideoReader> reader;
    for (const TimeSpan& span : clip.spans) {
      if (!reader || !reader->MoveTo(span)) {
        reader = VideoReader::Open(
            clip.file.path,
            {.span = span, .threads = threads, .sound = true, .self_contained = true}, stop_);
      }
      AddSpan(*reader, span, progress);
    }
  }

  bool empty() const { return empty_; }
  void Finish() { writer_.Finish(); }

 private:
  static SourceInfo InfoOf(const std::vector<Excerpt>& excerpts) {
    SourceInfo info{.fps = 0, .has_sound = true};
    for (const Excerpt& excerpt : excerpts) info.fps = std::max(info.fps, excerpt.file.fps);
    const int photo_px = info.fps > 0 ? kPhotoAmongClipsPx : kScreenPx;
    if (info.fps == 0) info.fps = SourceInfo().fps;
    for (const auto& [file, spans] : excerpts) {
      const cv::Size size = file.is_photo() ? SizeWithin(file.size, photo_px) : file.size;
      info.size = {std::max(info.size.width, size.width), std::max(info.size.height, size.height)};
      for (const TimeSpan& span : spans)
        info.duration_s += file.is_photo() ? kPhotoShownS : span.end_s - span.start_s;
    }
    return info;
  }

  void AddSpan(VideoReader& reader, const TimeSpan& span, const Progress& progress) {
    const double shift_s = at_s_ - span.start_s;
    const auto add_sound = [&](std::vector<Sound> sound) {
      std::erase_if(sound, [&](const Sound& packet) {
        return packet.time_s < span.start_s || packet.time_s >= span.end_s;
      });
      for (Sound& packet : sound) packet.time_s += shift_s;
      writer_.Write(sound);
    };
    bool begun = false;
    while (std::optional<Frame> frame = reader.Read()) {
      const double time_s = frame->moment.time_s + shift_s;
      // A frame that is mostly past the end may be of the next shot.
      if (std::exchange(begun, true) && at_s_ - time_s < 0.5 / reader.info().fps) continue;
      at_s_ = span.end_s + shift_s;
      empty_ = false;
      writer_.Write(frame->picture.Bgr(), time_s);
      add_sound(std::move(frame->sound));
      progress(time_s, info_.duration_s);
    }
    if (begun) add_sound(reader.last_sound());
  }

  const SourceInfo info_;
  const std::stop_token stop_;
  VideoWriter writer_;
  double at_s_ = 0;
  bool empty_ = true;
};

std::vector<Excerpt> ExcerptsOf(std::span<const Stretch> stretches) {
  std::vector<Excerpt> excerpts;
  for (const Stretch& stretch : stretches) {
    if (stretch.file->is_camera()) continue;
    if (excerpts.empty() || excerpts.back().file.id != stretch.file->id)
      excerpts.push_back({*stretch.file, {}});
    std::vector<TimeSpan>& spans = excerpts.back().spans;
    if (spans.empty() || stretch.start_s > spans.back().end_s) {
      spans.push_back({stretch.start_s, stretch.end_s});
    } else {
      spans.back().end_s = std::max(spans.back().end_s, stretch.end_s);
    }
  }
  return excerpts;
}

}  // namespace

std::vector<std::string> CutStretches(const Workspace& workspace,
                                      std::span<const Stretch> stretches, const std::string& output,
                                      const Monitor& monitor) {
  if (output.empty()) throw InvalidArgument("the video needs a file to write");
  std::vector<std::string> left_out;
  // Whether it worked. Only the faults of an input are passed over.
  const auto attempt = [&](const std::function<void()>& work) {
    const std::optional<Error> failure = FailureOf(work);
    if (!failure) return true;
    const ErrorKind kind = failure->kind();
    if (kind != ErrorKind::kNotFound && kind != ErrorKind::kMissingFile &&
        kind != ErrorKind::kBadInput)
      throw Error(*failure);
    const std::string_view cause = failure->what();
    left_out.push_back(
        fmt::format("left out of the video: {}", cause.substr(0, cause.rfind("; "))));
    workspace.Warn({WarningKind::kSkippedInput, left_out.back()});
    return false;
  };
  std::vector<Excerpt> excerpts;
  std::vector<std::string> inputs;
  for (Excerpt& excerpt : ExcerptsOf(stretches)) {
    inputs.push_back(excerpt.file.path);
    if (!attempt([&] { excerpt.file = LocateFile(workspace, excerpt.file.id); })) continue;
    inputs.push_back(excerpt.file.path);
    excerpts.push_back(std::move(excerpt));
  }
  CheckOutputs(workspace, {output}, inputs);
  const Error nothing =
      MakeError(ErrorKind::kNotFound, "no frame was found to cut into {}", output);
  if (excerpts.empty()) throw Error(nothing);
  Reel reel(output, excerpts, monitor.stop);
  const Progress progress = monitor.Stage("Cutting");
  for (const Excerpt& excerpt : excerpts) {
    attempt([&] {
      excerpt.file.is_photo() ? reel.AddPhoto(excerpt.file.path)
                              : reel.AddClip(excerpt, workspace.config().threads, progress);
    });
    monitor.ThrowIfStopped();  // A stopped clip looks like a short one.
  }
  if (reel.empty()) throw Error(nothing);
  reel.Finish();
  return left_out;
}

std::string PreviewOf(const IndexedFile& file, double time_s, std::optional<std::int64_t> side_px) {
  const auto side =
      static_cast<int>(std::clamp<std::int64_t>(side_px.value_or(kScreenPx), 1, kScreenPx));
  if (file.is_photo()) return PreviewJpeg(ReadPhoto(file.path).picture, side);
  const std::optional<Frame> frame =
      VideoReader::Open(
          file.path, {.span = FromFrameAt(time_s, file.fps, file.length_s), .self_contained = true},
          {})
          ->Read();
  return frame ? PreviewJpeg(frame->picture, side) : "";
}

}  // namespace facetally
