#include "gallery/people_edits.h"

#include <fmt/ranges.h>

#include <filesystem>
#include <set>

#include "config/saved_settings.h"
#include "gallery/enroll/plan.h"
#include "gallery/learning.h"
#include "gallery/removal/erasure.h"
#include "gallery/train/fit.h"
#include "history/refresh.h"
#include "history/sighting_edits.h"
#include "home/mqtt/sweep.h"
#include "media/input/source_name.h"
#include "util/sha256.h"
#include "util/text.h"

namespace facetally {
namespace {

// `change` returns the id of the person who remains, or 0.
template <typename Change>
PersonChange ChangePerson(Workspace& workspace, const PersonRef& who, const Change& change) {
  PersonChange result;
  workspace.writer().Change([&](Gallery& gallery) {
    RequirePerson(gallery, who);  // Before Write, which would create a missing gallery.
    gallery.Write([&] {
      result.before = RequirePerson(gallery, who);
      result.after = gallery.FindById(change(gallery, result.before)).value_or(Person());
    });
    workspace.writer().Scrub(gallery, Scrubbed::kPeople);
  });
  if (result.after.name == result.before.name) return result;
  const std::optional<Error> failure = FailureOf(
      [&] { RenameInSettings(workspace.config(), result.before.name, result.after.name); });
  if (failure) workspace.Warn(Caution("a webhook may keep the old name: {}", failure->what()));
  ClearBroker(workspace, result.before.id, result.before.name);
  return result;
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

// What was wrongly given to a person.
struct Mistake {
  std::vector<Origin> origins;
  std::vector<Sighting> sightings{};  // That the user named.
};

PersonChange TakeBack(Workspace& workspace, const PersonRef& who, const Monitor& monitor,
                      const std::function<Mistake(const Gallery&, const Person&)>& find) {
  // The names are counted before and after. Nothing here may stand in the change's way.
  const auto count_named = [&] {
    std::int64_t count = 0;
    FailureOf([&] {
      ReclusterIfBehind(workspace);
      count = workspace.gallery().Read([&](const Gallery& gallery) {
        return std::ssize(gallery.index().PlacesOfPerson(RequirePerson(gallery, who).id));
      });
    });
    return count;
  };
  Removal removed{.unnamed = count_named()};
  PersonChange change = ChangePerson(workspace, who, [&](Gallery& gallery, const Person& person) {
    const Mistake mistake = find(gallery, person);
    for (const Origin& origin : mistake.origins) gallery.RemoveOrigin(origin.id);
    for (const Sighting& sighting : mistake.sightings)
      UnnameSighting(gallery.sightings(), sighting);
    DropLearnt(gallery, person.id);
    if (gallery.Origins(person.id).empty()) {
      UnnameSightings(gallery.sightings(), person.id);
      removed.rejections = std::ranges::count(gallery.Rejections(), person.id, &Rejection::person);
      gallery.RemovePerson(person.id);
    }
    FitEveryone(gallery, workspace.config().training, monitor.Stage("Refitting"));
    return person.id;
  });
  removed.samples = change.before.samples - change.after.samples;
  removed.unnamed = std::max<std::int64_t>(0, removed.unnamed - count_named());
  change.removed = removed;
  return change;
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

PersonChange MergePeople(Workspace& workspace, const PersonRef& from, const PersonRef& into,
                         IfHarmful if_harmful) {
  const std::optional<DistanceScale> distances = workspace.packs().DistancesOfGallery();
  return ChangePerson(workspace, from, [&](Gallery& gallery, const Person& person) {
    const Person other = RequirePerson(gallery, into);
    const PersonId target = other.id;
    if (target == person.id)
      throw BadInput("both names belong to one person; there is nothing to merge");
    if (distances && LookUnlike(gallery.Embeddings(person.id), gallery.Embeddings(target),
                                Comparison(*distances))) {
      workspace.Warn(Harm(if_harmful, fmt::format("{} and {} look like two people, and a merge of "
                                                  "two people cannot be undone",
                                                  person.name, other.name)));
    }
    gallery.Merge(person.id, target);
    FitAfterGrowth(gallery, {&target, 1}, workspace.config().training);
    gallery.sightings().ReplacePerson(person.id, target);
    return target;
  });
}

PersonChange RemovePerson(Workspace& workspace, const PersonRef& who, const Monitor& monitor) {
  const Erasure erasure(workspace, monitor);
  Removal removed;
  PersonChange change = ChangePerson(workspace, who, [&](Gallery& gallery, const Person& person) {
    removed = erasure.Apply(gallery, person.id);
    removed.samples = person.samples;
    gallery.RemovePerson(person.id);
    FitEveryone(gallery, workspace.config().training, monitor.Stage("Refitting"));
    return person.id;
  });
  workspace.gallery().Use(
      [&](Gallery& gallery) { workspace.writer().Scrub(gallery, Scrubbed::kSightings); });
  change.removed = removed;
  return change;
}

PersonChange RemoveSource(Workspace& workspace, const PersonRef& who, const std::string& source,
                          const Monitor& monitor) {
  if (source.empty())
    throw InvalidArgument("the source to take back is empty; give a file or a folder");
  return TakeBack(workspace, who, monitor, [&](const Gallery& gallery, const Person& person) {
    Mistake mistake{OriginsFrom(gallery.Origins(person.id), source)};
    if (mistake.origins.empty()) {
      throw Error(ErrorKind::kNotEnrolledFrom,
                  fmt::format("nothing of {} came from {}", person.name, PublicName(source)),
                  {person.name});
    }
    const std::optional<Sighting> named = gallery.sightings().FindByLabel(source);
    if (named && named->person == person.id) mistake.sightings = {*named};
    return mistake;
  });
}

PersonChange RemoveGroup(Workspace& workspace, const PersonRef& who, GroupId group,
                         const Monitor& monitor) {
  return TakeBack(workspace, who, monitor, [&](const Gallery& gallery, const Person& person) {
    Mistake mistake{gallery.Origins(person.id),
                    gallery.sightings().List({.person = person.id, .indexed_too = true})};
    std::set<GroupId> groups;
    std::erase_if(mistake.sightings, [&](const Sighting& sighting) {
      if (!sighting.corrected || sighting.former_group == 0) return true;
      groups.insert(sighting.former_group);
      return sighting.former_group != group;
    });
    if (mistake.sightings.empty()) {
      throw MakeError(
          ErrorKind::kNotFound, "no track of {} is known to come from group {}{}", person.name,
          group,
          groups.empty() ? "" : fmt::format("; their groups were {}", fmt::join(groups, ", ")));
    }
    std::erase_if(mistake.origins, [&](const Origin& origin) {
      return std::ranges::count(mistake.sightings, origin.label, &Sighting::label) == 0;
    });
    return mistake;
  });
}

std::string RemovalText(const PersonChange& change) {
  const auto& [before, after, removed] = change;
  std::vector<std::string> parts{Count(removed.samples, "sample")};
  if (removed.sightings > 0) parts.push_back(Count(removed.sightings, "sighting"));
  if (removed.tracks > 0) parts.push_back(Count(removed.tracks, "indexed track"));
  if (removed.rejections > 0) parts.push_back(Count(removed.rejections, "rejected face"));
  std::string text =
      after.id == 0
          ? fmt::format("Removed {} and their {}", before.name, fmt::join(parts, ", "))
          : fmt::format("Removed {} of {}, who keeps {}", parts[0], before.name, after.samples);
  if (removed.scenes > 0)
    text += fmt::format("; covered them in {} of other visits", Count(removed.scenes, "scene"));
  if (removed.unnamed > 0)
    text += fmt::format("; took the name off {}", Count(removed.unnamed, "sighting"));
  return text;
}

std::int64_t Unlearn(Workspace& workspace, const std::optional<PersonRef>& who,
                     const Monitor& monitor) {
  std::int64_t dropped = 0;
  workspace.writer().Change([&](Gallery& gallery) {
    const auto people = [&] {
      return who ? std::vector{RequirePerson(gallery, *who)} : gallery.People();
    };
    if (people().empty()) return;  // Before Write, which would create a missing gallery.
    gallery.Write([&] {
      for (const Person& person : people()) dropped += DropLearnt(gallery, person.id);
      if (dropped > 0)
        FitEveryone(gallery, workspace.config().training, monitor.Stage("Refitting"));
    });
    workspace.writer().Scrub(gallery, Scrubbed::kPeople);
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
