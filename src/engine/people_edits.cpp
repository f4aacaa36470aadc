#include "engine/people_edits.h"

#include <filesystem>

#include "core/sha256.h"
#include "engine/archive/names.h"
#include "engine/sighting_edits.h"
#include "enroll/learning.h"
#include "media/input/source_name.h"
#include "train/fit.h"

namespace facetally {
namespace {

// `change` returns the id of the person who remains, or 0.
template <typename Change>
PersonChange ChangePerson(Workspace& workspace, const PersonRef& who, const Change& change) {
  PersonChange result;
  workspace.Change([&](Gallery& gallery) {
    RequirePerson(gallery, who);  // Before Write, which would create a missing gallery.
    gallery.Write([&] {
      result.before = RequirePerson(gallery, who);
      result.after = gallery.FindById(change(gallery, result.before)).value_or(Person());
    });
    gallery.Scrub();
    if (result.after.id == 0) gallery.ScrubSightings();
  });
  return result;
}

// Before somebody is erased, the index must know which tracks are theirs. Returns how near to their
// face a track without a name is taken for theirs too. Nothing here may stand in a removal's way.
double ReadyForErasing(Workspace& workspace) {
  double reach = DistanceScale().same_person;
  FailureOf([&] {
    FollowGallery(workspace);
    reach = Pack(workspace.WantedPack()).manifest().distances.same_person;
  });
  return reach;
}

Feature MeanFaceOf(const Gallery& gallery, PersonId person) {
  const std::vector<Feature> features = gallery.Features(person);
  return features.empty() ? Feature() : MeanFeature(features);
}

void Erase(Gallery& gallery, PersonId person, double reach, const TrainingOptions& training,
           const Monitor& monitor) {
  const Feature face = MeanFaceOf(gallery, person);
  for (const Rejection& rejection : gallery.Rejections()) {
    const Feature mistaken_for = MeanFaceOf(gallery, rejection.person);
    if (face.empty() || mistaken_for.empty() || rejection.feature.empty()) continue;
    if (CosineDistance(rejection.feature, face) < CosineDistance(rejection.feature, mistaken_for)) {
      gallery.RemoveRejection(rejection.id);
    }
  }
  gallery.RemovePerson(person);
  FitEveryone(gallery, training, monitor.Stage("Refitting"));
  ForgetSightings(gallery, person, face, reach);
}

// The bare name of a file that is no longer there matches too.
std::vector<Origin> OriginsFrom(std::vector<Origin> origins, const std::string& source) {
  namespace fs = std::filesystem;
  const fs::path path = fs::absolute(source).lexically_normal();
  const std::string sha256 = fs::is_regular_file(path) ? Sha256OfFile(path) : "none";
  const bool gone = !fs::exists(path);
  std::erase_if(origins, [&](const Origin& origin) {
    return !(origin.label == source || origin.label == path || origin.sha256 == sha256 ||
             origin.label.starts_with((path / "").string()) ||
             (gone && fs::path(origin.label).filename() == source));
  });
  return origins;
}

}  // namespace

PersonChange RenamePerson(Workspace& workspace, const PersonRef& who, const std::string& name) {
  return ChangePerson(workspace, who, [&](Gallery& gallery, const Person& person) {
    if (const std::optional<Person> holder = gallery.Find(name); holder && holder->id != person.id)
      throw MakeError(ErrorKind::kNameTaken, "'{}' is in the gallery already", holder->name);
    gallery.Rename(person.id, name);
    return person.id;
  });
}

PersonChange MergePeople(Workspace& workspace, const PersonRef& from, const PersonRef& into) {
  return ChangePerson(workspace, from, [&](Gallery& gallery, const Person& person) {
    const PersonId target = RequirePerson(gallery, into).id;
    if (target == person.id)
      throw BadInput("both names belong to one person; there is nothing to merge");
    gallery.Merge(person.id, target);
    FitAfterGrowth(gallery, {&target, 1}, workspace.config().training);
    gallery.sightings().ReplacePerson(person.id, target);
    return target;
  });
}

PersonChange RemovePerson(Workspace& workspace, const PersonRef& who, const Monitor& monitor) {
  const double reach = ReadyForErasing(workspace);
  return ChangePerson(workspace, who, [&](Gallery& gallery, const Person& person) {
    Erase(gallery, person.id, reach, workspace.config().training, monitor);
    return person.id;
  });
}

PersonChange RemoveSource(Workspace& workspace, const PersonRef& who, const std::string& source,
                          const Monitor& monitor) {
  if (source.empty())
    throw InvalidArgument("the source to take back is empty; give a file or a folder");
  const TrainingOptions& training = workspace.config().training;
  const double reach = ReadyForErasing(workspace);
  return ChangePerson(workspace, who, [&](Gallery& gallery, const Person& person) {
    const std::vector<Origin> all = gallery.Origins(person.id);
    const std::vector<Origin> origins = OriginsFrom(all, source);
    if (origins.empty()) {
      throw Error(ErrorKind::kNotEnrolledFrom,
                  fmt::format("nothing of {} came from {}", person.name, PublicName(source)),
                  {person.name});
    }
    const auto given = std::not_fn(&Origin::learnt);
    if (std::ranges::count_if(origins, given) == std::ranges::count_if(all, given)) {
      Erase(gallery, person.id, reach, training, monitor);
    } else {
      for (const Origin& origin : origins) gallery.RemoveOrigin(origin.id);
      DropLearnt(gallery, person.id);
      FitEveryone(gallery, training, monitor.Stage("Refitting"));
    }
    return person.id;
  });
}

std::int64_t Unlearn(Workspace& workspace, const std::optional<PersonRef>& who,
                     const Monitor& monitor) {
  std::int64_t dropped = 0;
  workspace.Change([&](Gallery& gallery) {
    const auto people = [&] {
      return who ? std::vector{RequirePerson(gallery, *who)} : gallery.People();
    };
    if (people().empty()) return;  // Before Write, which would create a missing gallery.
    gallery.Write([&] {
      for (const Person& person : people()) dropped += DropLearnt(gallery, person.id);
      if (dropped > 0)
        FitEveryone(gallery, workspace.config().training, monitor.Stage("Refitting"));
    });
    gallery.Scrub();
  });
  return dropped;
}

void RemoveSample(Workspace& workspace, const PersonRef& who, SampleId sample) {
  ChangePerson(workspace, who, [&](Gallery& gallery, const Person& person) {
    RequireSample(gallery, person, sample);
    gallery.RemoveSample(sample);
    if (std::ranges::all_of(gallery.Origins(person.id), &Origin::learnt)) {
      throw MakeError(ErrorKind::kConflict,
                      "that is the last sample of {}; remove the person instead", person.name);
    }
    FitEveryone(gallery, workspace.config().training, NoProgress);
    return person.id;
  });
}

void RemoveRejection(Workspace& workspace, const PersonRef& who, RejectionId rejection) {
  ChangePerson(workspace, who, [&](Gallery& gallery, const Person& person) {
    RequireRejection(gallery, person, rejection);
    gallery.RemoveRejection(rejection);
    return person.id;
  });
}

}  // namespace facetally
