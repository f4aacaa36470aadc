#include "gallery/corrections.h"

#include <algorithm>
#include <limits>

#include "gallery/enroll/pick_varied.h"
#include "gallery/enroll/save.h"
#include "gallery/learning.h"
#include "gallery/people.h"
#include "gallery/review.h"
#include "gallery/train/fit.h"
#include "history/grouping.h"
#include "history/refresh.h"
#include "history/sighting_edits.h"
#include "history/sightings.h"
#include "media/jpeg.h"
#include "recognition/gallery_pack.h"
#include "util/isolated_for.h"

namespace facetally {
namespace {

constexpr int kSightingsEnrolled = 12;          // Of a group,
constexpr std::size_t kSightingsWeighed = 200;  // chosen among its longest.
constexpr std::size_t kMostCorrectedAtOnce = 500;

// The faces of one track or sighting.
struct SeenFaces {
  std::string label;
  PersonId taken_for = 0;
  std::vector<Sample> samples{};  // With embeddings and crops, the best first.
};

SeenFaces FacesOf(const TrackRecord& track) {
  SeenFaces seen{track.label, track.decision.person()};
  for (const FaceResult& face : track.faces) {
    if (face.quality.flaw && track.decision.person() == 0) continue;
    seen.samples.push_back(
        {track.first_s, face.quality.score, face.embedding, EncodeJpeg(face.crop)});
  }
  return seen;
}

// Embeds the stored crops afresh, so the pack may have changed since.
SeenFaces FacesOf(Workspace& workspace, const Sighting& sighting) {
  SeenFaces seen{sighting.label, sighting.person,
                 workspace.gallery().Read([&](const Gallery& gallery) {
                   return gallery.sightings().Faces(sighting.id);
                 })};
  const FaceModels& models = workspace.packs().Models();
  for (Sample& sample : seen.samples)
    sample.embedding = models.Embed(DecodeJpeg(sample.jpeg)).value_or(EmbeddedFace()).embedding;
  std::erase_if(seen.samples, [](const Sample& sample) { return sample.embedding.empty(); });
  return seen;
}

std::vector<SeenFaces> FacesOf(Workspace& workspace, const std::vector<Sighting>& sightings) {
  std::vector<SeenFaces> tracks(sightings.size());
  IsolatedFor(tracks.size(), [&](std::size_t i) { tracks[i] = FacesOf(workspace, sightings[i]); });
  return tracks;
}

std::vector<Sighting> RequireSightings(Workspace& workspace, const std::vector<SightingId>& ids) {
  const std::set<SightingId> distinct(ids.begin(), ids.end());
  if (distinct.empty() || distinct.size() > kMostCorrectedAtOnce)
    throw InvalidArgument("choose from 1 to {} faces at a time", kMostCorrectedAtOnce);
  std::vector<Sighting> sightings;
  sightings.reserve(distinct.size());
  for (const SightingId id : distinct) sightings.push_back(RequireSighting(workspace, id));
  return sightings;
}

// The members of a group to enroll from. Those furthest from its middle are passed over, since any
// that are somebody else would be among them.
std::vector<Sighting> BestOfGroup(const Gallery& gallery, std::vector<Sighting> group,
                                  const Comparison& comparison) {
  std::ranges::stable_sort(group, std::greater(), &Sighting::length_s);
  group.resize(std::min(group.size(), kSightingsWeighed));
  std::vector<Sample> faces;
  for (const Sighting& member : group) {
    const std::vector<SightingFace> kept = gallery.sightings().Embeddings(member.id);
    faces.push_back(kept.empty() ? Sample{0, 1, member.centre}
                                 : Sample{0, kept.front().quality, kept.front().embedding});
    faces.back().embedding.resize(
        faces.front().embedding.size());  // An earlier pack may have made it.
  }
  const FaceTemplate middle = TemplateOf(faces);
  for (Sample& face : faces) {
    if (!comparison.Same(face, middle, Certainty::kVerySure)) face.quality = 0;
  }
  std::vector<Sighting> best;
  for (const std::size_t i : PickVaried(faces, {}, kSightingsEnrolled, 0)) {
    if (best.empty() || faces[i].quality > 0) best.push_back(group[i]);
  }
  return best;
}

Error NoClearFace() {
  return {ErrorKind::kConflict,
          "there is no clear picture of this face yet; try again when it looks at the camera"};
}

// A correction inside its transaction.
class Corrector {
 public:
  Corrector(Workspace& workspace, IfHarmful if_harmful)
      : workspace_(workspace), models_(workspace.packs().Models()), if_harmful_(if_harmful) {}

  // `change` returns whom it named, if anyone. `group` holds any sightings besides those of
  // the tracks.
  template <typename Change>
  Correction Run(std::span<const SeenFaces> tracks, std::vector<Sighting> group,
                 const std::string& name, const Change& change) {
    workspace_.writer().Change([&](Gallery& gallery) {
      gallery.Write([&] {
        std::set<PersonId> people{name.empty() ? 0 : gallery.Find(name).value_or(Person()).id};
        std::set<std::string> labels{kLearntLabel};
        for (const SeenFaces& seen : tracks) {
          people.insert(seen.taken_for);
          labels.insert(seen.label);
          if (const std::optional<Sighting> sighting = gallery.sightings().FindByLabel(seen.label))
            group.push_back(*sighting);
        }
        result_.undo.Before(gallery, people, std::move(group), labels);
        result_.enrolled = change(gallery);
        result_.undo.After(gallery, result_.enrolled.person.id);
      });
      if (taken_back_) workspace_.writer().Scrub(gallery, Scrubbed::kPeople);
    });
    std::ranges::move(warnings_, std::back_inserter(result_.enrolled.warnings));
    return std::move(result_);
  }

  // Each as the person it was taken for, unless that is `except`.
  void Reject(Gallery& gallery, std::span<const SeenFaces> tracks, PersonId except = 0) {
    std::map<PersonId, std::vector<const SeenFaces*>> by_person;
    for (const SeenFaces& seen : tracks) {
      if (seen.taken_for == 0 || seen.taken_for == except) continue;
      CorrectSighting(gallery.sightings(), seen.label, 0, Comparison(models_.distances()));
      by_person[seen.taken_for].push_back(&seen);
    }
    for (const auto& [id, faces] : by_person) {
      if (const std::optional<Person> person = gallery.FindById(id))
        RejectAs(gallery, *person, faces);
    }
    if (taken_back_) FitEveryone(gallery, workspace_.config().training, NoProgress);
  }

 private:
  void RejectAs(Gallery& gallery, const Person& person,
                const std::vector<const SeenFaces*>& faces) {
    for (const Origin& origin : gallery.Origins(person.id)) {
      if (std::ranges::count(faces, origin.label, &SeenFaces::label) == 0) continue;
      gallery.RemoveOrigin(origin.id);
      DropLearnt(gallery, person.id);  // It was judged by that origin.
      taken_back_ = true;
    }
    const Comparison comparison =
        ComparisonFor(gallery, models_.distances(), workspace_.config().threshold);
    const Embedding usual = UsualFace(gallery, person.id, comparison);
    std::vector<FaceTemplate> rejected;
    double nearest = kMaxDistance;
    for (const SeenFaces* seen : faces) {
      if (seen->samples.empty()) continue;
      const FaceTemplate face = TemplateOf(seen->samples);
      nearest = std::min<double>(nearest, comparison.Distance(face, usual));
      if (comparison.LeastDistance(std::array{face}, rejected) <=
          comparison.Within(Certainty::kVerySure))
        continue;  // That rejection holds for this face too.
      gallery.AddRejection(person.id, face.embedding, seen->samples.front().jpeg);
      rejected.push_back(face);
    }
    if (nearest <= comparison.Within(Certainty::kVerySure)) {
      warnings_.push_back(Harm(
          if_harmful_,
          fmt::format("{2} is very like {0} (distance {1:.2f}), so rejecting it can take the name "
                      "off real faces of {0} too",
                      person.name, nearest,
                      faces.size() == 1 ? "this face" : "one of these faces")));
    }
    if (person.samples > 0 && gallery.Origins(person.id).empty()) {
      UnnameSightings(gallery.sightings(), person.id);
      gallery.RemovePerson(person.id);
    }
  }

  Workspace& workspace_;
  const FaceModels& models_;
  const IfHarmful if_harmful_;
  Correction result_;
  std::vector<Warning> warnings_;
  bool taken_back_ = false;
};

// How the user chose the faces that get a name.
enum class Chosen : std::uint8_t {
  kOne,
  kGroup,  // They have not seen each.
  kEach,   // From a list, the least sure first, where many are too poor to enroll.
  // A group that was suggested. Its faces are mostly poor ones too, and if they were enrolled, the
  // person would lose clear faces of theirs and draw other people's poor ones.
  kSuggested,
};

// The best and most varied of all the faces, by track.
std::vector<SourcePlan> PickFaces(std::span<const SeenFaces> tracks,
                                  std::span<const Embedding> known, int limit, double duplicate,
                                  bool choosy) {
  std::vector<SourcePlan> plans(tracks.size());
  std::vector<Sample> candidates;
  std::vector<std::size_t> track_of;
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    plans[i].origin = {tracks[i].label, "", 0, std::numeric_limits<double>::infinity()};
    std::ranges::copy_if(
        tracks[i].samples, std::back_inserter(candidates),
        [&](const Sample& face) { return !choosy || face.quality >= kWeakQuality; });
    track_of.resize(candidates.size(), i);
  }
  std::vector<std::size_t> picked = PickVaried(candidates, known, limit, duplicate);
  // With one face at least, so that naming always takes back an earlier rejection.
  if (picked.empty() && !candidates.empty()) picked.push_back(0);
  for (const std::size_t i : picked) plans[track_of[i]].samples.push_back(candidates[i]);
  return plans;
}

Correction NameFaces(Workspace& workspace, std::span<const SeenFaces> tracks,
                     const std::vector<Sighting>& group, const std::string& name, Chosen chosen,
                     IfHarmful if_harmful) {
  const auto faceless = [](const SeenFaces& seen) { return seen.samples.empty(); };
  const Config& config = workspace.config();
  const FaceModels& models = workspace.packs().Models();
  Corrector corrector(workspace, if_harmful);
  const bool reviewed = chosen == Chosen::kEach || chosen == Chosen::kSuggested;
  if (!reviewed && std::ranges::all_of(tracks, faceless)) throw NoClearFace();
  return corrector.Run(tracks, group, name, [&](Gallery& gallery) {
    const PersonId known = gallery.Find(name).value_or(Person()).id;
    corrector.Reject(gallery, tracks, known);
    const PlanRequest request = MakePlanRequest(gallery, name, {});
    EnrollmentPlan plan{
        request.name,
        PickFaces(tracks, request.known_embeddings, config.enroll.max_samples,
                  models.distances().duplicate, reviewed && !request.known_embeddings.empty())};
    if (known == 0 && !AddsSamples(plan)) throw NoClearFace();
    const auto new_to_them = [&](const SeenFaces& seen) { return seen.taken_for != known; };
    if (chosen != Chosen::kSuggested && std::ranges::any_of(tracks, new_to_them))
      plan.WarnIfUnlike(request.known_embeddings, Comparison(models.distances()));
    for (const Warning& warning : plan.warnings) Harm(if_harmful, warning.cause);
    SaveEnrollments(gallery, models, config.training, {&plan, 1});
    // Whoever has just told two people apart needs no advice to merge them, or with a third.
    const auto had_name = [](const SeenFaces& seen) { return seen.taken_for != 0; };
    if (known != 0 || std::ranges::any_of(tracks, had_name))
      std::erase_if(plan.warnings,
                    [](const Warning& one) { return one.kind == WarningKind::kKnownFace; });
    const Person person = gallery.Require(name);
    const Sightings sightings = gallery.sightings();
    for (const SeenFaces& seen : tracks) CorrectSighting(sightings, seen.label, person.id);
    for (const Sighting& member : group)
      NameMember(sightings, member, person.id, chosen == Chosen::kOne || chosen == Chosen::kEach);
    return Enrolled{person, std::ssize(plan.NewEmbeddings()), plan.warnings};
  });
}

Correction NameMembers(Workspace& workspace, GroupId group, const std::string& name, Chosen chosen,
                       IfHarmful if_harmful) {
  const FaceModels& models = workspace.packs().Models();
  [[maybe_unused]] const std::future<void> loading = models.PrepareAside();
  ReclusterIfBehind(workspace);
  std::vector<Sighting> members;
  const std::vector<Sighting> best = workspace.gallery().Read([&](const Gallery& gallery) {
    RequireGroup(gallery, group);
    members = gallery.sightings().List({.group = group, .indexed_too = true});
    return BestOfGroup(gallery, members, Comparison(models.distances()));
  });
  return NameFaces(workspace, FacesOf(workspace, best), members, name, chosen, if_harmful);
}

Correction RejectFaces(Workspace& workspace, std::span<const SeenFaces> tracks,
                       IfHarmful if_harmful) {
  if (std::ranges::all_of(tracks, [](const SeenFaces& seen) { return seen.taken_for == 0; }))
    throw Error(ErrorKind::kConflict, "this face has no name to take away");
  Corrector corrector(workspace, if_harmful);
  return corrector.Run(tracks, {}, "", [&](Gallery& gallery) {
    corrector.Reject(gallery, tracks);
    return Enrolled();
  });
}

}  // namespace

Correction NameTrack(Workspace& workspace, const TrackRecord& track, const std::string& name,
                     IfHarmful if_harmful) {
  return NameFaces(workspace, std::array{FacesOf(track)}, {}, name, Chosen::kOne, if_harmful);
}

Correction NameSighting(Workspace& workspace, SightingId sighting, const std::string& name,
                        IfHarmful if_harmful) {
  const Sighting one = RequireSighting(workspace, sighting);
  if (one.group != 0) return NameGroup(workspace, one.group, name, if_harmful);
  return NameFaces(workspace, std::array{FacesOf(workspace, one)}, {one}, name, Chosen::kOne,
                   if_harmful);
}

Correction NameSightings(Workspace& workspace, const std::vector<SightingId>& sightings,
                         const std::string& name, IfHarmful if_harmful) {
  const std::vector<Sighting> chosen = RequireSightings(workspace, sightings);
  return NameFaces(workspace, FacesOf(workspace, chosen), chosen, name, Chosen::kEach, if_harmful);
}

Correction NameGroup(Workspace& workspace, GroupId group, const std::string& name,
                     IfHarmful if_harmful) {
  return NameMembers(workspace, group, name, Chosen::kGroup, if_harmful);
}

Correction ConfirmGroup(Workspace& workspace, GroupId group, PersonId person) {
  const std::string name = workspace.gallery().Read(
      [&](const Gallery& gallery) { return RequirePerson(gallery, person).name; });
  return NameMembers(workspace, group, name, Chosen::kSuggested, IfHarmful::kProceed);
}

Correction RejectTrack(Workspace& workspace, const TrackRecord& track, IfHarmful if_harmful) {
  const SeenFaces seen = FacesOf(track);
  if (seen.taken_for != 0 && seen.samples.empty()) throw NoClearFace();
  return RejectFaces(workspace, {&seen, 1}, if_harmful);
}

Correction RejectSightings(Workspace& workspace, const std::vector<SightingId>& sightings,
                           IfHarmful if_harmful) {
  return RejectFaces(workspace, FacesOf(workspace, RequireSightings(workspace, sightings)),
                     if_harmful);
}

Correction RejectGroup(Workspace& workspace, GroupId group, PersonId person, IfHarmful if_harmful) {
  const std::vector<SightingId> longest = workspace.gallery().Read([&](const Gallery& gallery) {
    RequirePerson(gallery, person);
    RequireGroup(gallery, group);
    return gallery.index().LongestOf(group, kTracksOfSuggestion);
  });
  SeenFaces all{fmt::format("group {}", group), person};
  for (SeenFaces& seen : FacesOf(workspace, RequireSightings(workspace, longest)))
    std::ranges::move(seen.samples, std::back_inserter(all.samples));
  if (all.samples.empty()) throw NoClearFace();
  return RejectFaces(workspace, {&all, 1}, if_harmful);
}

}  // namespace facetally
