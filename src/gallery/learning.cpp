#include "gallery/learning.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "gallery/enroll/pick_varied.h"
#include "recognition/distance.h"
#include "recognition/mean_face.h"

namespace facetally {
namespace {

constexpr std::size_t kLeastFaces = 3;
constexpr int kViewsFromTrack = 4;
constexpr std::int64_t kMaxLearnt = 60;

// Shares of the threshold.
constexpr double kTrackWithin = 0.85;
constexpr double kViewWithin = 1.25;
constexpr double kAheadOfOthers = 0.3;
constexpr double kNewView = 0.3;

std::vector<Sample> GivenSamples(const Gallery& gallery, PersonId person) {
  std::set<OriginId> given;
  for (const Origin& origin : gallery.Origins(person)) {
    if (!origin.learnt()) given.insert(origin.id);
  }
  std::vector<Sample> samples = gallery.Samples(person);
  std::erase_if(samples, [&](const Sample& sample) {
    return sample.embedding.empty() || !given.contains(sample.origin);
  });
  return samples;
}

float BestQuality(std::span<const Sample> samples) {
  return std::ranges::max_element(samples, {}, &Sample::quality)->quality;
}

}  // namespace

std::vector<Sample> ViewsToLearn(const Gallery& gallery, PersonId person,
                                 std::span<const Sample> faces, const FaceModels& models,
                                 double threshold) {
  const std::vector<Sample> given = GivenSamples(gallery, person);
  if (given.empty() || faces.size() < kLeastFaces) return {};
  const FaceMetric metric(models.distances().mean_face);
  const float factor = FactorForPoorFaces(BestQuality(faces), BestQuality(given));
  const Embedding theirs = CentreOf(given);
  const Embedding track = CentreOf(faces);
  const double distance = factor * metric.Distance(track, theirs);
  const auto rival = [&](const MeanFace& other) {
    return other.person != person &&
           metric.Distance(track, other.embedding) < distance + kAheadOfOthers * threshold;
  };
  if (distance > kTrackWithin * threshold || std::ranges::any_of(gallery.MeanFaces(), rival))
    return {};

  std::vector<Sample> candidates;
  std::ranges::copy_if(faces, std::back_inserter(candidates), [&](const Sample& face) {
    return factor * metric.Distance(face.embedding, theirs) <= kViewWithin * threshold &&
           metric.Distance(face.embedding, track) <= kTrackWithin * threshold;
  });
  std::vector<Sample> views;
  for (const std::size_t i :
       PickVaried(candidates, gallery.Embeddings(person), kViewsFromTrack, kNewView * threshold))
    views.push_back(candidates[i]);
  return views;
}

void AddLearnt(Gallery& gallery, PersonId person, std::span<const Sample> views) {
  gallery.AddSamples(person, {kLearntLabel, "", 0, TimeSpan().end_s}, views);
  const std::vector<Origin> origins = gallery.Origins(person);
  std::int64_t kept = 0;
  for (const Origin& origin : std::views::reverse(origins)) {
    if (!origin.learnt()) continue;
    kept += origin.samples;
    if (kept > kMaxLearnt) gallery.RemoveOrigin(origin.id);
  }
}

std::int64_t DropLearnt(Gallery& gallery, PersonId person) {
  std::int64_t dropped = 0;
  for (const Origin& origin : gallery.Origins(person)) {
    if (!origin.learnt()) continue;
    gallery.RemoveOrigin(origin.id);
    dropped += origin.samples;
  }
  return dropped;
}

void DropLearntUnlikeGiven(Gallery& gallery, PersonId person, const DistanceScale& distances) {
  const std::vector<Sample> given = GivenSamples(gallery, person);
  const Embedding theirs = given.empty() ? Embedding() : CentreOf(given);
  const FaceMetric metric(distances.mean_face);
  const std::vector<Origin> origins = gallery.Origins(person);
  for (const Sample& sample : gallery.Samples(person)) {
    if (std::ranges::find(origins, sample.origin, &Origin::id)->learnt() &&
        (theirs.empty() || sample.embedding.empty() ||
         metric.Distance(sample.embedding, theirs) > distances.threshold))
      gallery.RemoveSample(sample.id);
  }
}

}  // namespace facetally
