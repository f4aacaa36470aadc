#include "server/corrections.h"

#include <algorithm>
#include <limits>

#include "identify/training.h"
#include "media/photo.h"
#include "pipeline/cast.h"
#include "server/http.h"

namespace facetally {
namespace {

http::Refusal NoClearFace() {
  return {409, "there is no clear picture of this face yet; try again when it looks at the camera"};
}

void Reject(Gallery& gallery, Sightings& sightings, const SeenFaces& seen,
            const TrainingOptions& training) {
  const PersonId person = seen.taken_for;
  bool taken_back = false;
  gallery.Write([&] {
    if (!gallery.FindById(person)) return;
    for (const Origin& origin : gallery.Origins(person)) {
      if (origin.label != seen.visit) continue;
      gallery.RemoveOrigin(origin.id);
      taken_back = true;
    }
    gallery.AddRejection(person, CentreOf(seen.samples), seen.samples.front().jpeg);
    if (gallery.Origins(person).empty()) gallery.RemovePerson(person);
    if (taken_back) FitEveryone(gallery, training, NoProgress);
  });
  sightings.Correct(seen.visit, 0);
  if (!gallery.FindById(person)) sightings.Reassign(person, 0);
  if (taken_back) gallery.Scrub();
}

// The best and most varied of all the faces, by visit.
std::vector<SourcePlan> PickFaces(std::span<const SeenFaces> visits, const EnrolRequest& request,
                                  const Service& service) {
  std::vector<SourcePlan> plans(visits.size());
  std::vector<Sample> candidates;
  std::vector<std::size_t> visit_of;
  for (std::size_t i = 0; i < visits.size(); ++i) {
    plans[i].origin = {visits[i].visit, "", 0, std::numeric_limits<double>::infinity()};
    candidates.insert(candidates.end(), visits[i].samples.begin(), visits[i].samples.end());
    visit_of.resize(candidates.size(), i);
  }
  for (const std::size_t i :
       PickVaried(candidates, request.known_features, service.settings.enrol.limits.max_samples,
                  service.models.distances().duplicate)) {
    plans[visit_of[i]].samples.push_back(candidates[i]);
  }
  // With one face at least, so that naming always takes back an earlier rejection.
  if (std::ranges::all_of(plans, [](const SourcePlan& plan) { return plan.samples.empty(); })) {
    plans[visit_of.front()].samples.push_back(candidates.front());
  }
  return plans;
}

}  // namespace

SeenFaces FacesOf(const Visit& visit) {
  const Verdict& verdict = visit.verdict;
  SeenFaces seen{visit.label,
                 verdict.state == State::kKnown && verdict.nearest ? verdict.nearest->person : 0,
                 {}};
  for (const FaceResult& face : visit.faces) {
    seen.samples.push_back(
        {visit.first_s, face.quality.score, face.feature, EncodeJpeg(face.crop)});
  }
  return seen;
}

SeenFaces FacesOf(Service& service, const Sighting& sighting) {
  SeenFaces seen{sighting.visit, sighting.person, {}};
  service.records.Use([&](const Gallery& /*gallery*/, const Sightings& sightings) {
    seen.samples = sightings.Faces(sighting.id);
  });
  for (Sample& sample : seen.samples)
    sample.feature = service.models.Describe(DecodeJpeg(sample.jpeg)).value_or(Feature());
  std::erase_if(seen.samples, [](const Sample& sample) { return sample.feature.empty(); });
  return seen;
}

EnrolPlan NameFaces(Service& service, std::span<const SeenFaces> visits, const std::string& name) {
  if (std::ranges::all_of(visits, [](const SeenFaces& seen) { return seen.samples.empty(); }))
    throw NoClearFace();
  const TrainingOptions& training = service.settings.training;
  EnrolPlan plan;
  service.records.Change([&](Gallery& gallery, Sightings& sightings) {
    const PersonId known = gallery.Find(name).value_or(Person()).id;
    for (const SeenFaces& seen : visits) {
      if (seen.taken_for != 0 && seen.taken_for != known)
        Reject(gallery, sightings, seen, training);
    }
    const EnrolRequest request = MakeEnrolRequest(gallery, name, {});
    plan.name = request.name;
    plan.sources = PickFaces(visits, request, service);
    StoreEnrolments(gallery, service.models, training, {&plan, 1});
    sightings.Reconcile(gallery);  // The gallery may have come into being just now.
    for (const SeenFaces& seen : visits) sightings.Correct(seen.visit, gallery.Require(name).id);
  });
  return plan;
}

void RejectFaces(Service& service, const SeenFaces& seen) {
  if (seen.taken_for == 0) throw http::Refusal(409, "this face has no name to take away");
  if (seen.samples.empty()) throw NoClearFace();
  service.records.Change([&](Gallery& gallery, Sightings& sightings) {
    Reject(gallery, sightings, seen, service.settings.training);
  });
}

}  // namespace facetally
