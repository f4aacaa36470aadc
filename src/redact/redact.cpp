#include "redact/redact.h"

#include <opencv2/imgcodecs.hpp>
#include <set>

#include "face/hiding_search.h"
#include "media/input/source_name.h"
#include "media/output/video_writer.h"
#include "pipeline/files/photo_faces.h"
#include "pipeline/files/progress_sink.h"
#include "recognition/file_decisions.h"
#include "redact/cover_plan.h"
#include "redact/covers.h"
#include "util/fingerprint.h"
#include "util/output_file.h"
#include "util/text.h"
#include "workspace/outputs.h"

namespace facetally {
namespace {

cv::Mat Redacted(const Picture& picture, const FrameCovers& covers) {
  cv::Mat image = Covered(picture, covers.hidden);
  if (covers.hidden.empty() || covers.shown.empty()) return image;
  cv::Mat clear = cv::Mat::zeros(image.size(), CV_8U);
  for (const cv::Rect& face : covers.shown) clear(face) = 1;
  for (const cv::Rect& face : covers.others) clear(face) = 0;
  picture.Bgr().copyTo(image, clear);
  return image;
}

class Redaction {
 public:
  Redaction(Workspace& workspace, const RedactOptions& options, const Monitor& monitor)
      : workspace_(workspace),
        monitor_(monitor),
        hiding_(!options.hide.empty()),
        people_(workspace.gallery().Read([&](const Gallery& gallery) {
          std::set<PersonId> people;
          for (const std::string& name : hiding_ ? options.hide : options.keep)
            people.insert(gallery.Require(name).id);
          return people;
        })),
        reader_(workspace.Reader(workspace.packs().Models(monitor), monitor)),
        recogniser_(workspace.recogniser().Current(monitor)) {
    reader_.pipeline.blur = Blur::kAll;  // Which searches all of every frame.
    reader_.source.self_contained = true;
  }

  void Photo(const std::string& input, const std::string& output) const {
    const auto photo = ReadPhoto(input);
    FrameResult result{
        {{}, photo.picture},
        IdentifyPhotoFaces(photo.picture, reader_.models, reader_.pipeline, *recogniser_)};
    result.found = SearchPhotoToHide(reader_.models.detector(), photo.picture);
    CoverPlan plan;
    plan.OnFrame(result);
    for (const FaceResult& face : result.faces) {
      if (MayShow(face.decision)) plan.Show({face.track});
    }
    std::vector<uchar> bytes;
    cv::imencode(Lower(std::filesystem::path(output).extension()),
                 Redacted(photo.picture, plan.CoversAt(0)), bytes);
    WriteFile(output, {reinterpret_cast<const char*>(bytes.data()), bytes.size()}, monitor_.stop);
    if (photo.left_out) workspace_.Warn({WarningKind::kDamagedInput, *photo.left_out});
  }

  void Clip(const std::string& input, const std::string& output) const {
    const CoverPlan plan = PlanFor(input);
    SourceOptions options = reader_.source;
    options.sound = true;
    const std::unique_ptr<Source> source = OpenSource(input, options, monitor_.stop);
    const Progress progress = monitor_.Stage("Writing");
    std::optional<VideoWriter> writer;
    for (std::size_t i = 0; const std::optional<Frame> frame = source->Read(); ++i) {
      if (i == plan.frames())
        throw BadInput("{} changed while it was being read; try again", input);
      if (!writer) writer.emplace(output, frame->picture.size(), source->info(), monitor_.stop);
      writer->Write(Redacted(frame->picture, plan.CoversAt(i)), frame->moment.time_s);
      writer->Write(frame->sound);
      progress(frame->moment.time_s, source->info().duration_s);
    }
    monitor_.ThrowIfStopped();
    if (!writer) throw BadInput("{} has no frames", input);
    writer->Write(source->last_sound());
    writer->Finish();
    if (const std::optional<std::string> damage = WhatWasNotRead(*source))
      workspace_.Warn({WarningKind::kDamagedInput, *damage});
  }

 private:
  bool MayShow(const Decision& decision) const {
    if (!hiding_) return decision.surely_named() && people_.contains(decision.person());
    return decision.surely_stranger() ||
           (decision.surely_named() && !people_.contains(decision.person()));
  }

  CoverPlan PlanFor(const std::string& input) const {
    const std::unique_ptr<Source> source = OpenSource(input, reader_.source, monitor_.stop);
    CoverPlan plan;
    WholeTracks gathered;
    ProgressSink reporter(source->info(), {}, monitor_.Stage("Looking"));
    RunWithoutNames(*source, reader_, {&plan, &gathered, &reporter});
    monitor_.ThrowIfStopped();
    const std::vector<WholeTrack> tracks = gathered.Take();
    std::vector<TrackEvidence> evidence;
    for (const WholeTrack& track : tracks) {
      evidence.push_back({track.faces});
      for (const TrackId other : track.beside) {
        const auto found = std::ranges::lower_bound(tracks, other, {}, &WholeTrack::id);
        if (found != tracks.end() && found->id == other)
          evidence.back().beside.push_back(found - tracks.begin());
      }
    }
    const std::vector<Decision> decisions =
        JudgeFile(evidence, reader_.pipeline.vote, *recogniser_);
    for (std::size_t i = 0; i < tracks.size(); ++i) {
      if (MayShow(decisions[i])) plan.Show(tracks[i]);
    }
    return plan;
  }

  const Workspace& workspace_;
  const Monitor& monitor_;
  const bool hiding_;
  const std::set<PersonId> people_;
  MediaReader reader_;
  const std::shared_ptr<const Recogniser> recogniser_;
};

}  // namespace

std::string RedactedExtension(const std::string& input) { return IsPhoto(input) ? ".jpg" : ".mp4"; }

void Redact(Workspace& workspace, const std::string& input, const std::string& output,
            const RedactOptions& options, const Monitor& monitor) {
  namespace fs = std::filesystem;
  if (!options.keep.empty() && !options.hide.empty())
    throw InvalidArgument("give the people to keep or those to hide, but not both");
  if (KindOf(input) == SourceKind::kFile) RequireReadableFile(input);
  if (StampOf(input).empty())
    throw BadInput("{} is not a file; it is read twice, so give one clip or photo",
                   PublicName(input));
  const bool photo = IsPhoto(input);
  const std::string extension = Lower(fs::path(output).extension());
  if (photo ? !std::set<std::string>{".jpg", ".jpeg", ".png", ".webp"}.contains(extension)
            : extension.empty() || IsPipe(output) || MisnamesVideo(output)) {
    throw InvalidArgument("the output's name must end in {}",
                          photo ? ".jpg, .png or .webp" : ".mp4, .mkv, .mov or .ts");
  }
  CheckOutputs(workspace, {output}, {input});
  const Redaction redaction(workspace, options, monitor);
  photo ? redaction.Photo(input, output) : redaction.Clip(input, output);
}

}  // namespace facetally
