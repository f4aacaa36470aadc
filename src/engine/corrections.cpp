#include "engine/corrections.h"

#include <algorithm>
#include <limits>

#include "engine/sighting_edits.h"
#include "engine/sightings.h"
#include "enroll/pick_varied.h"
#include "enroll/save.h"
#include "identify/mean_face.h"
#include "media/jpeg.h"
#include "train/fit.h"

namespace facetally {
namespace {

constexpr std::size_t kSightingsEnrolled = 10;  // The latest of a group.

// The faces of one track or sighting.
struct SeenFaces {
  std::string label;
  PersonId taken_for = 0;
  std::vector<Sample> samples{};  // With features and crops, the best first.
};

SeenFaces FacesOf(const TrackRecord& track) {
  SeenFaces seen{track.label, track.verdict.person()};
  for (const FaceResult& face : track.faces)
    seen.samples.push_back(
        {track.first_s, face.quality.score, face.feature, EncodeJpeg(face.crop)});
  return seen;
}

// Embeds the stored crops afresh, so the pack may have changed since.
SeenFaces FacesOf(Workspace& workspace, const Sighting& sighting) {
  SeenFaces seen{sighting.label, sighting.person,
                 workspace.gallery().Read([&](const Gallery& gallery) {
                   return gallery.sightings().Faces(sighting.id);
                 })};
  const FaceModels& models = workspace.Models();
  for (Sample& sample : seen.samples)
    sample.feature = models.Embed(DecodeJpeg(sample.jpeg)).value_or(Feature());
  std::erase_if(seen.samples, [](const Sample& sample) { return sample.feature.empty(); });
  return seen;
}

Error NoClearFace() {
  return {ErrorKind::kConflict,
          "there is no clear picture of this face yet; try again when it looks at the camera"};
}

// Returns whether samples were taken back.
bool Reject(Gallery& gallery, const SeenFaces& seen, const TrainingOptions& training) {
  const PersonId person = seen.taken_for;
  bool taken_back = false;
  if (gallery.FindById(person)) {
    for (const Origin& origin : gallery.Origins(person)) {
      if (origin.label != seen.label) continue;
      gallery.RemoveOrigin(origin.id);
      taken_back = true;
    }
    gallery.AddRejection(person, CentreOf(seen.samples), seen.samples.front().jpeg);
    if (gallery.Origins(person).empty()) gallery.RemovePerson(person);
    if (taken_back) FitEveryone(gallery, training, NoProgress);
  }
  CorrectSighting(gallery.sightings(), seen.label, 0);
  if (!gallery.FindById(person)) ReassignSightings(gallery.sightings(), person, 0);
  return taken_back;
}

// The best and most varied of all the faces, by track.
std::vector<SourcePlan> PickFaces(std::span<const SeenFaces> tracks, std::span<const Feature> known,
                                  int limit, double duplicate) {
  std::vector<SourcePlan> plans(tracks.size());
  std::vector<Sample> candidates;
  std::vector<std::size_t> track_of;
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    plans[i].origin = {tracks[i].label, "", 0, std::numeric_limits<double>::infinity()};
    candidates.insert(candidates.end(), tracks[i].samples.begin(), tracks[i].samples.end());
    track_of.resize(candidates.size(), i);
  }
  std::vector<std::size_t> picked = PickVaried(candidates, known, limit, duplicate);
  // With one face at least, so that naming always takes back an earlier rejection.
  if (picked.empty()) picked.push_back(0);
  for (const std::size_t i : picked) plans[track_of[i]].samples.push_back(candidates[i]);
  return plans;
}

Enrolled NameFaces(Workspace& workspace, std::span<const SeenFaces> tracks,
                   const std::string& name) {
  if (std::ranges::all_of(tracks, [](const SeenFaces& seen) { return seen.samples.empty(); }))
    throw NoClearFace();
  const Config& config = workspace.config();
  const FaceModels& models = workspace.Models();
  Enrolled enrolled;
  workspace.Change([&](Gallery& gallery) {
    bool taken_back = false;
    gallery.Write([&] {
      const PersonId known = gallery.Find(name).value_or(Person()).id;
      for (const SeenFaces& seen : tracks) {
        if (seen.taken_for != 0 && seen.taken_for != known)
          taken_back = Reject(gallery, seen, config.training) || taken_back;
      }
      const PlanRequest request = MakePlanRequest(gallery, name, {});
      EnrollmentPlan plan{request.name,
                          PickFaces(tracks, request.known_features, config.enroll.max_samples,
                                    models.distances().duplicate)};
      SaveEnrollments(gallery, models, config.training, {&plan, 1});
      enrolled = {gallery.Require(name), std::ssize(plan.NewFeatures()), plan.warnings};
      // The gallery may have come into being just now.
      gallery.sightings().SetOwner(gallery.Setting("id").value_or(""));
      for (const SeenFaces& seen : tracks)
        CorrectSighting(gallery.sightings(), seen.label, enrolled.person.id);
    });
    if (taken_back) gallery.Scrub();
  });
  return enrolled;
}

void RejectFaces(Workspace& workspace, const SeenFaces& seen) {
  if (seen.taken_for == 0) throw Error(ErrorKind::kConflict, "this face has no name to take away");
  if (seen.samples.empty()) throw NoClearFace();
  workspace.Change([&](Gallery& gallery) {
    bool taken_back = false;
    gallery.Write([&] { taken_back = Reject(gallery, seen, workspace.config().training); });
    if (taken_back) gallery.Scrub();
  });
}

}  // namespace

Enrolled NameTrack(Workspace& workspace, const TrackRecord& track, const std::string& name) {
  workspace.gallery().Use(ReconcileSightings);
  return NameFaces(workspace, std::array{FacesOf(track)}, name);
}

Enrolled NameSighting(Workspace& workspace, SightingId sighting, const std::string& name) {
  std::vector<Sighting> group{RequireSighting(workspace, sighting)};
  if (const SightingId id = group.front().group; id != 0) {
    group = workspace.gallery().Read(
        [&](const Gallery& gallery) { return gallery.sightings().List({.group = id}); });
  }
  std::vector<SeenFaces> tracks;
  tracks.reserve(group.size());
  for (const Sighting& member : group)
    tracks.push_back(tracks.size() < kSightingsEnrolled ? FacesOf(workspace, member)
                                                        : SeenFaces{member.label});
  return NameFaces(workspace, tracks, name);
}

void RejectTrack(Workspace& workspace, const TrackRecord& track) {
  RejectFaces(workspace, FacesOf(track));
}

void RejectSighting(Workspace& workspace, SightingId sighting) {
  RejectFaces(workspace, FacesOf(workspace, RequireSighting(workspace, sighting)));
}

}  // namespace facetally
