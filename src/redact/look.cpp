#include "redact/look.h"

#include <tbb/task_arena.h>

#include <set>

#include "media/input/photo.h"
#include "pipeline/files/photo_faces.h"
#include "pipeline/files/whole_tracks.h"
#include "recognition/file_decisions.h"
#include "redact/corrected_faces.h"
#include "redact/plan_tracks.h"
#include "util/fingerprint.h"

namespace facetally {

// All that was found in one file, whoever is to be shown.
struct Found {
  Plan::File file{};
  std::vector<CoverTrack> tracks{};
  std::vector<WholeTrack> faces{};
  std::optional<TrackDecisions> decisions{};  // Of a photo.
};

namespace {

// A face that is shown is checked this often, for being still the same.
constexpr double kRecheckS = 0.4;
constexpr std::size_t kLooksKept = 3;

WhoIsShown WhoIsShownBy(const Gallery& gallery, const RedactOptions& options) {
  const bool hiding = !options.hide.empty();
  if (hiding && !options.keep.empty())
    throw InvalidArgument("give the people to keep or those to hide, but not both");
  std::set<PersonId> people;
  for (const std::string& name : hiding ? options.hide : options.keep)
    people.insert(gallery.Require(name).id);
  return {[=](PersonId person) { return people.contains(person) != hiding; }, hiding};
}

// How often faces are read.
enum class Reading : std::uint8_t { kNever, kToName, kToShow };

PipelineOptions ForRedaction(PipelineOptions pipeline, Reading reading) {
  pipeline.ignored.clear();
  if (reading == Reading::kToShow) {
    pipeline.sampling.settled_s = pipeline.sampling.longest_s =
        std::min(pipeline.sampling.longest_s, kRecheckS);
  } else if (reading == Reading::kNever) {  // No face is then good enough to be read.
    pipeline.quality.min_sharpness = std::numeric_limits<double>::infinity();
    pipeline.quality.use_poor_faces = false;
  }
  return pipeline;
}

Found LookAtPhoto(const std::string& input, const MediaReader& reader,
                  const Recogniser& recogniser) {
  const Picture picture = ReadPhoto(input).picture;
  const Detector& detector = reader.models.detector();
  const FrameResult result{{{}, picture},
                           IdentifyPhotoFaces(picture, reader.models, reader.pipeline, recogniser)};
  TrackDecisions decisions;
  for (const FaceResult& face : result.faces) decisions[face.track] = {face.decision};
  Found found{{.size = picture.size()},
              {},
              TracksOfPhoto(result, /*keep_crops=*/false),
              std::move(decisions)};
  for (const CoverStep& step :
       CoverTracker(detector).Update(result, SearchPhotoToHide(detector, picture)))
    found.tracks.push_back({{step}, step.is_face});
  return found;
}

TrackDecisions Decide(const std::vector<WholeTrack>& tracks, const VoteOptions& vote,
                      const Recogniser& recogniser) {
  std::vector<TrackEvidence> evidence;
  for (const WholeTrack& track : tracks) {
    evidence.push_back({track.faces});
    for (const TrackId other : track.beside) {
      const auto found = std::ranges::lower_bound(tracks, other, {}, &WholeTrack::id);
      if (found != tracks.end() && found->id == other)
        evidence.back().beside.push_back(found - tracks.begin());
    }
  }
  TrackDecisions decisions;
  for (std::size_t i = 0; Decision & decision : JudgeFile(evidence, vote, recogniser)) {
    decisions[tracks[i].id] = {std::move(decision), tracks[i].end_s};
    ++i;
  }
  return decisions;
}

Found LookAtClip(const std::string& input, const MediaReader& reader, const Monitor& monitor) {
  const std::unique_ptr<Source> source = OpenSource(input, reader.source, monitor.stop);
  const SourceInfo info = source->info();
  const Progress progress = monitor.Stage("Looking");
  Found found;
  ClipTracks followed(reader.models.detector(), reader.pipeline.exhaustive);
  WholeTracks whole(/*keep_crops=*/false);
  RunWithoutNames(*source, reader, {&whole}, [&](const FrameResult& result) {
    followed.Add(result);
    found.file.size = (cv::Rect({}, found.file.size) | result.frame.picture.bounds()).size();
    found.file.length_s = result.frame.moment.time_s + 1 / info.fps;
    progress(result.frame.moment.time_s, info.duration_s);
    return Covers();
  });
  monitor.ThrowIfStopped();
  if (found.file.size.empty()) throw BadInput("{} has no frames", input);
  found.tracks = followed.Take();
  found.faces = whole.Take();
  return found;
}

std::shared_ptr<const Found> LookAt(Workspace& workspace, const std::string& input, Reading reading,
                                    const Monitor& monitor) {
  MediaReader reader = workspace.Reader(workspace.packs().Models(monitor), monitor);
  reader.source.self_contained = true;
  reader.pipeline = ForRedaction(reader.pipeline, reading);
  const std::shared_ptr<const Recogniser> recogniser = workspace.recogniser().Current(monitor);
  const std::string fingerprint = FingerprintOf(input);
  auto found = std::make_shared<Found>(tbb::task_arena(reader.pipeline.threads).execute([&] {
    return IsPhoto(input) ? LookAtPhoto(input, reader, *recogniser)
                          : LookAtClip(input, reader, monitor);
  }));
  if (reading == Reading::kNever) found->faces.clear();
  found->file.name = std::filesystem::path(input).filename();
  found->file.fingerprint = fingerprint;
  return found;
}

TrackDecisions DecideWho(Workspace& workspace, const Found& found, const WhoIsShown& who,
                         const Monitor& monitor) {
  if (found.faces.empty()) return {};
  const TrackDecisions decisions = found.decisions
                                       ? *found.decisions
                                       : Decide(found.faces, workspace.config().pipeline.vote,
                                                *workspace.recogniser().Current(monitor));
  const FaceModels& models = workspace.packs().Models(monitor);
  return workspace.gallery().Read([&](const Gallery& gallery) {
    return WithCorrections(decisions, {found.file.fingerprint, found.tracks, found.faces}, who,
                           gallery, models);
  });
}

// The people are checked before the looking, which takes long.
Plan PlanFor(Workspace& workspace, const RedactOptions& options, const Monitor& monitor,
             const std::function<std::shared_ptr<const Found>()>& look) {
  const WhoIsShown who = workspace.gallery().Read(
      [&](const Gallery& gallery) { return WhoIsShownBy(gallery, options); });
  const std::shared_ptr<const Found> found = look();
  const TrackDecisions decisions = DecideWho(workspace, *found, who, monitor);
  Plan plan{found->file, options.keep, options.hide, options.style.value_or(CoverStyle::kBlur)};
  for (const CoverTrack& track : found->tracks) AddToPlan(track, decisions, who, plan);
  NoteCoversOnShownFaces(plan);
  std::ranges::stable_sort(plan.review, {}, &ReviewMoment::start_s);
  return plan;
}

}  // namespace

Plan MakePlan(Workspace& workspace, const std::string& input, const RedactOptions& options,
              bool names, const Monitor& monitor) {
  Reading reading = names ? Reading::kToName : Reading::kNever;
  if (!options.keep.empty() || !options.hide.empty()) reading = Reading::kToShow;
  return PlanFor(workspace, options, monitor,
                 [&] { return LookAt(workspace, input, reading, monitor); });
}

Plan RecentLooks::MakePlan(Workspace& workspace, const std::string& input,
                           const RedactOptions& options, const Monitor& monitor) {
  return PlanFor(workspace, options, monitor, [&] {
    const std::string fingerprint = FingerprintOf(input);
    std::unique_lock lock(mutex_);
    for (const std::shared_ptr<const Found>& look : looks_) {
      if (look->file.fingerprint == fingerprint) return look;
    }
    lock.unlock();
    std::shared_ptr<const Found> found = LookAt(workspace, input, Reading::kToShow, monitor);
    lock.lock();
    if (found->file.length_s > 0) looks_.push_front(found);  // A photo takes no time.
    if (looks_.size() > kLooksKept) looks_.pop_back();
    return found;
  });
}

void RecentLooks::Clear() {
  const std::scoped_lock lock(mutex_);
  looks_.clear();
}

}  // namespace facetally
