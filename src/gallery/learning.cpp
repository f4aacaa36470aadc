#include "gallery/learning.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "gallery/enroll/pick_varied.h"
#include "recognition/nearest.h"

namespace facetally {
namespace {

constexpr std::size_t kLeastFaces = 3;
constexpr int kViewsFromTrack = 4;
constexpr std::int64_t kMaxLearnt = 60;

constexpr double kNewView = 0.3;  // As a share of the threshold.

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

}  // namespace

std::vector<Sample> ViewsToLearn(const Gallery& gallery, PersonId person,
                                 std::span<const Sample> faces, const Comparison& comparison) {
  const std::vector<Sample> given = GivenSamples(gallery, person);
  if (given.empty() || faces.size() < kLeastFaces) return {};
  const FaceTemplate theirs = TemplateOf(given);
  const FaceTemplate track = TemplateOf(faces);
  if (!comparison.Same(track, theirs, Certainty::kSure) ||
      NearestMean(gallery.MeanFaces(), track, comparison, person) != nullptr)
    return {};

  std::vector<Sample> candidates;
  std::ranges::copy_if(faces, std::back_inserter(candidates), [&](const Sample& face) {
    return comparison.Same(face, theirs, Certainty::kPossible) &&
           comparison.Same(face, track, Certainty::kSure);
  });
  std::vector<Sample> views;
  for (const std::size_t i : PickVaried(candidates, gallery.Embeddings(person), kViewsFromTrack,
                                        kNewView * comparison.threshold()))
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

void DropLearntUnlikeGiven(Gallery& gallery, PersonId person, const Comparison& comparison) {
  const std::vector<Sample> given = GivenSamples(gallery, person);
  const FaceTemplate theirs = given.empty() ? FaceTemplate() : TemplateOf(given);
  const std::vector<Origin> origins = gallery.Origins(person);
  for (const Sample& sample : gallery.Samples(person)) {
    if (std::ranges::find(origins, sample.origin, &Origin::id)->learnt() &&
        !comparison.Same(sample, theirs, Certainty::kName))
      gallery.RemoveSample(sample.id);
  }
}

}  // namespace facetally
