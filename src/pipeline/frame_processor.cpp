#include "pipeline/frame_processor.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "face/liveness_network.h"
#include "face/tilt.h"
#include "util/isolated_for.h"

namespace facetally {
namespace {

constexpr int kMaxLiveBacklog = 4;
// The network can read hardly any face that scores less in its crop, so it is not asked. Lowering
// `min_score` lowers this too.
constexpr double kLeastCropScore = 0.8;
constexpr double kCropScoreAbove = 0.05;

PipelineOptions SuitedTo(const FaceModels& models, PipelineOptions options) {
  // Only the network's own word tells a poor face that is some evidence from one that is none.
  options.quality.use_poor_faces = options.quality.use_poor_faces && models.tells_readability();
  // Showing a face takes more proof than one look.
  options.vote.name_early = options.vote.name_early && options.blur == Blur::kNone;
  return options;
}

bool IsPlainlyUpright(const Detection& face) { return face.score >= kPlainScore && face.tilt == 0; }

bool IsSureAndStanding(const Observation& observation) {
  const Detection& face = observation.tracked.face;
  return face.score >= kSureScore && std::abs(face.tilt) <= kMostLeaning;
}

}  // namespace

FrameProcessor::FrameProcessor(const FaceModels& models, const RecogniserSlot& recogniser,
                               const PipelineOptions& options, std::size_t feedback_frames,
                               bool live)
    : models_(models),
      recogniser_(recogniser),
      options_(SuitedTo(models, options)),
      live_(live),
      feedback_(feedback_frames),
      planner_(options, models.detector()),
      locator_(models.detector(), options_),
      sampler_(options_),
      identifier_(options_, models.distances()) {}

FrameOutcome FrameProcessor::Process(Frame frame) {
  FrameWork work = Begin(std::move(frame));  // Is it a cut? Where has anything new moved?
  Search(work);                              // Look for faces there.
  Track(work);                               // Follow the known faces, and add the new ones.
  Embed(work);        // Pick some to recognise, align each, and make it an embedding.
  return Vote(work);  // Rebuild the embeddings through everyone's DELM, and name each track.
}

FrameWork FrameProcessor::Begin(Frame frame) {
  FrameWork work{std::move(frame), begun_++ % feedback_.size()};
  const Feedback& feedback = feedback_[work.slot];
  work.cut = cuts_.Update(work.frame);
  work.plan = planner_.Plan(work.frame, work.cut, feedback.faces);
  work.plan.check_rotation = work.plan.check_rotation && !feedback.rotation_known;
  return work;
}

void FrameProcessor::Search(FrameWork& work) const {
  const Picture& picture = work.frame.picture;
  for (const auto& faces : SearchEach(models_.detector(), picture, work.plan.views))
    AddFaces(work.found, faces);
  if (work.plan.check_rotation && std::ranges::none_of(work.found, IsPlainlyUpright))
    work.helpful_rotation = RotationThatHelps(models_.detector(), picture);
}

void FrameProcessor::Track(FrameWork& work) {
  const Frame& frame = work.frame;
  if (frame.is_gap()) return locator_.Clear();
  const auto ignored = [&](const Detection& face) {
    return LiesInZone(face.box, frame.picture.size(), options_.ignored);
  };
  std::vector<Detection> found = work.found;
  std::erase_if(found, ignored);
  work.observations = locator_.Follow(frame, found, work.cut);
  std::erase_if(work.observations,
                [&](const Observation& seen) { return ignored(seen.tracked.face); });
}

void FrameProcessor::Sample(FrameWork& work) {
  if (work.frame.repeated) return;
  // Under overload even a track in doubt waits. Its name is withheld meanwhile, which is safe.
  if (live_ && models_.backlog() >= kMaxLiveBacklog) return;
  std::size_t budget = work.observations.size();
  if (live_ && !options_.exhaustive) budget = models_.has_room() ? 1 : 0;
  sampler_.Choose(work.observations, priorities_, work.frame.moment.time_s, budget);
}

void FrameProcessor::Embed(FrameWork& work) {
  Sample(work);
  std::vector<Observation*> sampled;
  for (Observation& observation : work.observations) {
    if (observation.sampled) sampled.push_back(&observation);
  }
  const FaceModels::Backlog backlog = models_.Expect(static_cast<int>(sampled.size()));
  const double least_score =
      models_.tells_readability() && !options_.exhaustive
          ? std::min(options_.quality.min_score + kCropScoreAbove, kLeastCropScore)
          : 0;
  const auto embed = [&](std::size_t i) {
    Observation& observation = *sampled[i];
    observation.crop = CropFace(work.frame.picture, observation.tracked.face);
    std::optional<EmbeddedFace> embedded = models_.Embed(observation.crop, least_score);
    if (embedded && observation.quality.NoteReadability(embedded->readability))
      observation.embedding = std::move(embedded->embedding);
  };
  if (models_.embeds_serially()) {
    for (std::size_t i = 0; i < sampled.size(); ++i) embed(i);
  } else {
    IsolatedFor(sampled.size(), embed);
  }
}

FrameOutcome FrameProcessor::Vote(FrameWork& work) {
  TrackIdentifier::JudgeLiveness judge;
  const bool checks = options_.liveness_network != nullptr && !work.frame.repeated;
  if (const auto network = checks ? options_.liveness_network->Get() : nullptr)
    judge = [network, &work](const cv::Rect2f& face) {
      return network->Judge(work.frame.picture, face);
    };
  TrackIdentifier::Outcome outcome =
      identifier_.Update(work.frame.moment, work.observations, recogniser_.Get(), judge);
  priorities_ = std::move(outcome.priorities);
  FrameResult result{std::move(work.frame), std::move(outcome.faces)};
  if (options_.blur != Blur::kNone) result.covers.hidden = {result.frame.picture.bounds()};
  result.cut = work.cut;
  result.found = std::move(work.found);
  rotation_known_ = rotation_known_ || std::ranges::any_of(work.observations, IsSureAndStanding);
  if (work.helpful_rotation != 0 && !std::exchange(rotation_known_, true))
    result.helpful_rotation = work.helpful_rotation;

  Feedback& feedback = feedback_[work.slot] = {{}, rotation_known_};
  for (const FaceResult& face : result.faces) feedback.faces.push_back(face.box);
  return {std::move(outcome.events), std::move(result)};
}

HeldSizes PrepareForVideo(const FaceModels& models, cv::Size frame,
                          const PipelineOptions& options) {
  models.Prepare();
  return frame.empty() ? HeldSizes() : SearchPlanner(options, models.detector()).Prepare(frame);
}

}  // namespace facetally
