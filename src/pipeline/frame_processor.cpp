#include "pipeline/frame_processor.h"

#include <algorithm>
#include <utility>

#include "face/search.h"
#include "pipeline/isolated_for.h"

namespace facetally {
namespace {

constexpr int kMaxLiveBacklog = 4;
constexpr int kLargestSearchPx = 4096;
constexpr int kLiveBlurSearchPx = 1280;

bool SearchesEveryFrame(const PipelineOptions& options) {
  return options.exhaustive || options.blur != Blur::kNone;
}

int SearchSize(const PipelineOptions& options, bool live) {
  if (!SearchesEveryFrame(options)) return options.search.size_px;
  return options.exhaustive || !live ? kLargestSearchPx
                                     : std::max(options.search.size_px, kLiveBlurSearchPx);
}

}  // namespace

FrameProcessor::FrameProcessor(const FaceModels& models, const RecogniserSlot& recogniser,
                               const PipelineOptions& options, std::size_t feedback_frames,
                               bool live)
    : models_(models),
      recogniser_(recogniser),
      options_(options),
      live_(live),
      feedback_(feedback_frames),
      scene_(options.search.interval_s),
      locator_(models.detector(), options.tracker),
      sampler_(options),
      identifier_(options.vote, models.distances()),
      redactor_(options.blur) {}

FrameOutcome FrameProcessor::Process(Frame frame) {
  FrameWork work = Begin(std::move(frame));  // Is it a cut? Has anything new moved?
  Search(work);                              // If so, look for faces in all of the frame.
  Track(work);        // Follow the known faces, add the new ones, and pick some to recognise.
  Embed(work);        // Align each of those, and make it a feature.
  return Vote(work);  // Rebuild the features through everyone's DELM, and name each track.
}

FrameWork FrameProcessor::Begin(Frame frame) {
  FrameWork work{std::move(frame), begun_++ % feedback_.size()};
  const cv::Size size = work.frame.picture.size();
  if (!size.empty() && std::exchange(frame_size_, size) != size)
    held_ = HoldFrameSizes(models_.detector(), size, SearchSize(options_, live_));
  work.change = scene_.Update(work.frame, feedback_[work.slot].faces);
  work.change.search = work.change.search || SearchesEveryFrame(options_);
  return work;
}

void FrameProcessor::Search(FrameWork& work) const {
  if (!work.change.search || work.frame.is_gap()) return;
  work.found = SearchFrame(models_.detector(), work.frame.picture, SearchSize(options_, live_));
}

void FrameProcessor::Track(FrameWork& work) {
  const Frame& frame = work.frame;
  if (frame.is_gap()) return locator_.Clear();
  const bool cut = work.change.cut;
  for (TrackedFace& tracked : options_.exhaustive ? locator_.Accept(frame, work.found, cut)
                                                  : locator_.Follow(frame, work.found, cut)) {
    const Quality quality =
        tracked.in_view() ? Assess(frame.picture, tracked.face, options_.quality) : Quality();
    work.observations.push_back({std::move(tracked), quality});
  }
  Sample(work);
}

void FrameProcessor::Sample(FrameWork& work) {
  // Under overload even a track in doubt waits. Its name is withheld meanwhile, which is safe.
  if (live_ && models_.backlog() >= kMaxLiveBacklog) return;
  std::size_t budget = work.observations.size();
  if (live_ && !options_.exhaustive) budget = models_.has_room() ? 1 : 0;
  sampler_.Choose(work.observations, feedback_[work.slot].priorities, work.frame.moment.time_s,
                  work.change.cut, budget);
}

void FrameProcessor::Embed(FrameWork& work) const {
  std::vector<Observation*> sampled;
  for (Observation& observation : work.observations) {
    if (observation.sampled) sampled.push_back(&observation);
  }
  const FaceModels::Backlog backlog = models_.Expect(static_cast<int>(sampled.size()));
  const auto embed = [&](std::size_t i) {
    sampled[i]->crop = CropFace(work.frame.picture, sampled[i]->tracked.face.box);
    sampled[i]->feature = models_.Embed(sampled[i]->crop);
  };
  if (!models_.embeds_serially()) return IsolatedFor(sampled.size(), embed);
  for (std::size_t i = 0; i < sampled.size(); ++i) embed(i);
}

FrameOutcome FrameProcessor::Vote(FrameWork& work) {
  TrackIdentifier::Outcome outcome =
      identifier_.Update(work.frame.moment, work.observations, recogniser_.Get());
  Feedback& feedback = feedback_[work.slot] = {std::move(outcome.priorities), {}};
  for (const FaceResult& face : outcome.faces) feedback.faces.push_back(face.box);

  FrameResult result{std::move(work.frame), std::move(outcome.faces)};
  result.hidden = redactor_.Update(result, work.found);
  return {std::move(outcome.events), std::move(result)};
}

HeldSizes PrepareForVideo(const FaceModels& models, cv::Size frame,
                          const PipelineOptions& options) {
  models.Prepare();
  if (frame.empty()) return {};
  const int size_px = SearchSize(options, /*live=*/true);
  HeldSizes held = HoldFrameSizes(models.detector(), frame, size_px);
  PrepareSearches(models.detector(), frame, size_px);
  return held;
}

}  // namespace facetally
