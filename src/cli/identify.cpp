#include <tbb/parallel_for.h>

#include <algorithm>
#include <filesystem>
#include <functional>

#include "cli/console.h"
#include "cli/interrupt.h"
#include "cli/workspace.h"
#include "core/error.h"
#include "core/text.h"
#include "media/media_folder.h"
#include "media/photo.h"
#include "media/source_name.h"
#include "pipeline/photo_faces.h"
#include "pipeline/pipeline.h"
#include "pipeline/progress_sink.h"
#include "sinks/json_lines.h"

namespace facetally::cli {
namespace {

constexpr std::size_t kPhotosAtOnce = 16;

struct Answer {
  std::optional<std::string> json;
  std::optional<std::string> problem;
};

struct TrackList : Sink {
  void OnEvent(const Event& event) override {
    if (event.kind == EventKind::kLeft) tracks.push_back(event.track);
  }
  void OnFrame(const FrameResult& result) override { size = result.frame.picture.size(); }

  std::vector<TrackSummary> tracks;
  cv::Size size;
};

class Identifier {
 public:
  explicit Identifier(Workspace& workspace)
      : config_(workspace.config()),
        models_(workspace.Models()),
        recogniser_(workspace.LoadRecogniser()) {}

  Answer Identify(const std::string& file, const Progress& progress) const {
    try {
      return IsPhoto(file) ? Photo(file) : Clip(file, progress);
    } catch (const Error& error) {
      return {std::nullopt, error.what()};
    }
  }

 private:
  Answer Photo(const std::string& file) const {
    const Picture picture = ReadPhoto(file);
    FrameResult result{{{}, picture}, FindPhotoFaces(picture, models_, config_.pipeline)};
    for (FaceResult& face : result.faces) face.verdict = JudgePhotoFace(face, *recogniser_.Get());
    return {PhotoJson(file, result), std::nullopt};
  }

  Answer Clip(const std::string& file, const Progress& progress) const {
    const std::unique_ptr<Source> source = OpenSource(file, config_.source, Stop().get_token());
    if (source->info().live) throw Error("{} is live; use `facetally run`", PublicName(file));
    TrackList list;
    ProgressSink reporter(source->info(), config_.source.span, progress);
    RunPipeline(*source, models_, recogniser_, config_.pipeline, {&list, &reporter});
    std::ranges::sort(list.tracks, {},
                      [](const TrackSummary& track) { return std::pair(-track.frames, track.id); });
    return {ClipJson(PublicName(file), list.size, list.tracks), source->damage()};
  }

  const Config& config_;
  const FaceModels& models_;
  RecogniserSlot recogniser_;
};

}  // namespace

int Identify(const CommonArgs& common, const std::vector<std::string>& arguments) {
  Workspace workspace(common, Load::kBatch);
  workspace.RequirePeople();
  const std::vector<std::string> files = ExpandFolders(arguments).media;
  const Identifier identifier(workspace);

  const Stopwatch watch;
  ProgressBar bar("Identifying");
  const Progress progress = bar.Interruptible();
  const auto total = static_cast<double>(files.size());
  std::int64_t problems = 0;
  for (std::size_t first = 0; first < files.size();) {
    // Photos share the threads; a clip's pipeline uses them all.
    std::size_t photos = 0;
    while (photos < kPhotosAtOnce && first + photos < files.size() &&
           IsPhoto(files[first + photos])) {
      ++photos;
    }
    std::vector<Answer> answers(std::max<std::size_t>(photos, 1));
    tbb::parallel_for(std::size_t{0}, answers.size(), [&](std::size_t i) {
      answers[i] = identifier.Identify(files[first + i], [&](double done_s, double length_s) {
        progress(static_cast<double>(first) + (length_s > 0 ? done_s / length_s : 0), total);
      });
    });
    first += answers.size();
    progress(static_cast<double>(first), total);
    for (const Answer& answer : answers) {
      if (answer.json) PrintJson(*answer.json);
      if (answer.problem) Complain(*answer.problem);
      problems += answer.problem ? 1 : 0;
    }
  }
  if (files.size() > 1) {
    Tell(fmt::format("Identified {} of {} files in {:.1f} s.", std::ssize(files) - problems,
                     files.size(), watch.seconds()));
  }
  return problems == 0 ? 0 : 1;
}

}  // namespace facetally::cli
