#include "gallery/enroll/save.h"

#include <algorithm>

#include "gallery/train/fit.h"
#include "recognition/gallery_pack.h"
#include "recognition/nearest.h"

namespace facetally {
namespace {

// Enrolling a face under a name takes back an earlier "not this person".
void UndoRejections(Gallery& gallery, PersonId person, const EnrollmentPlan& plan,
                    const Comparison& comparison) {
  if (plan.by_program) return;
  for (const Rejection& rejection : gallery.Rejections()) {
    if (rejection.person != person || rejection.embedding.empty()) continue;
    if (comparison.Same(rejection, MeanEmbedding(plan.NewEmbeddings()), Certainty::kVerySure)) {
      gallery.RemoveRejection(rejection.id);
    }
  }
}

// By mean faces, since loading every model of a big gallery would cost more than the enrollment.
void WarnOfDoubles(const std::vector<MeanFace>& everyone, const Comparison& comparison,
                   EnrollmentPlan& plan, PersonId person) {
  const Embedding face = MeanEmbedding(plan.NewEmbeddings());
  const MeanFace* other = NearestMean(everyone, face, comparison, person);
  if (other == nullptr) return;
  plan.warnings.push_back({WarningKind::kKnownFace,
                           fmt::format("this face already belongs to {} (distance {:.2f})",
                                       other->name, comparison.Distance(face, *other)),
                           {plan.name, other->name}});
}

PersonId SaveSamples(Gallery& gallery, const EnrollmentPlan& plan) {
  const std::optional<Person> known = gallery.Find(plan.name);
  const PersonId person = known ? known->id : gallery.AddPerson(plan.name);
  // Another process may have enrolled the same file since the plan was made.
  const std::vector<Origin> stored = gallery.Origins(person);
  for (const SourcePlan& source : plan.sources) {
    const auto covers = [&](const Origin& old) { return Includes(old, source.origin); };
    if (source.samples.empty() || std::ranges::any_of(stored, covers)) continue;
    gallery.AddSamples(person, source.origin, source.samples);
  }
  return person;
}

}  // namespace

bool AddsSamples(const EnrollmentPlan& plan) {
  return std::ranges::any_of(plan.sources, [](const SourcePlan& s) { return !s.samples.empty(); });
}

void SaveEnrollments(Gallery& gallery, const FaceModels& models, const TrainingOptions& training,
                     std::span<EnrollmentPlan> plans) {
  std::vector<EnrollmentPlan*> growing;
  for (EnrollmentPlan& plan : plans) {
    if (AddsSamples(plan)) growing.push_back(&plan);
  }
  if (growing.empty()) return;

  RequireSamePack(gallery, models);
  AdoptPack(gallery, models);
  gallery.RetireSeenIds();
  std::vector<PersonId> people;
  people.reserve(growing.size());
  for (const EnrollmentPlan* plan : growing) people.push_back(SaveSamples(gallery, *plan));
  const Comparison comparison = ComparisonFor(gallery, models.distances());
  for (std::size_t i = 0; i < growing.size(); ++i)
    UndoRejections(gallery, people[i], *growing[i], comparison);
  FitAfterGrowth(gallery, people, training);

  const std::vector<MeanFace> everyone = gallery.MeanFaces();
  for (std::size_t i = 0; i < growing.size(); ++i) {
    WarnOfDoubles(everyone, comparison, *growing[i], people[i]);
  }
}

}  // namespace facetally
