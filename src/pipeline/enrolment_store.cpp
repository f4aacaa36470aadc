#include <fmt/format.h>

#include <algorithm>

#include "identify/training.h"
#include "pipeline/enrolment.h"
#include "pipeline/gallery_pack.h"

namespace facetally {
namespace {

bool AddsSamples(const EnrolPlan& plan) {
  return std::ranges::any_of(plan.sources, [](const SourcePlan& s) { return !s.samples.empty(); });
}

// Enrolling a face under a name takes back an earlier "not this person".
void LiftRejections(Gallery& gallery, PersonId person, const EnrolPlan& plan, double threshold) {
  for (const Rejection& rejection : gallery.Rejections()) {
    if (rejection.person != person || rejection.feature.empty()) continue;
    if (CosineDistance(rejection.feature, MeanFeature(plan.NewFeatures())) <=
        kRejectedShareOfThreshold * threshold) {
      gallery.RemoveRejection(rejection.id);
    }
  }
}

// By mean faces, since loading every model of a big gallery would cost more than the enrolment.
void WarnOfDoubles(const std::vector<MeanFace>& everyone, double threshold, EnrolPlan& plan,
                   PersonId person) {
  const Feature face = MeanFeature(plan.NewFeatures());
  const MeanFace* other = NearestMean(everyone, face, threshold, person);
  if (other == nullptr) return;
  plan.warnings.push_back(fmt::format(
      "this face already belongs to {0} (distance {2:.2f}); if they are one person, run "
      "`facetally people merge \"{1}\" \"{0}\"`",
      other->name, plan.name, CosineDistance(face, other->feature)));
}

}  // namespace

void StoreEnrolments(Gallery& gallery, const FaceModels& models, const TrainingOptions& training,
                     std::span<EnrolPlan> plans) {
  std::vector<EnrolPlan*> growing;
  for (EnrolPlan& plan : plans) {
    if (AddsSamples(plan)) growing.push_back(&plan);
  }
  if (growing.empty()) return;

  std::vector<PersonId> people;
  gallery.Write([&] {
    RequireSamePack(gallery, models);
    AdoptPack(gallery, models);
    for (const EnrolPlan* plan : growing) {
      const std::optional<Person> known = gallery.Find(plan->name);
      people.push_back(known ? known->id : gallery.AddPerson(plan->name));
      // Another process may have enrolled the same file since the plan was made.
      const std::vector<Origin> stored = gallery.Origins(people.back());
      for (const SourcePlan& source : plan->sources) {
        const auto covers = [&](const Origin& old) { return Covers(old, source.origin); };
        if (source.samples.empty() || std::ranges::any_of(stored, covers)) continue;
        gallery.AddSamples(people.back(), source.origin, source.samples);
      }
    }
    const double threshold = RuleFor(gallery, models, std::nullopt).For(gallery.CountPeople());
    for (std::size_t i = 0; i < growing.size(); ++i)
      LiftRejections(gallery, people[i], *growing[i], threshold);
    FitAfterGrowth(gallery, people, training);
  });

  const std::vector<MeanFace> everyone = gallery.MeanFaces();
  const double threshold = RuleFor(gallery, models, std::nullopt).For(std::ssize(everyone));
  for (std::size_t i = 0; i < growing.size(); ++i) {
    WarnOfDoubles(everyone, threshold, *growing[i], people[i]);
  }
}

}  // namespace facetally
