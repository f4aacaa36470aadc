#include "identify/gallery_import.h"

#include <algorithm>
#include <map>

#include "core/error.h"
#include "identify/training.h"

namespace facetally {
namespace {

// Returns the number of samples that were new.
std::int64_t CopySamples(const Gallery& from, PersonId person, Gallery& into, PersonId target) {
  const std::vector<Origin> known = into.Origins(target);
  const std::vector<Sample> all = from.Samples(person);
  std::int64_t added = 0;
  for (const Origin& origin : from.Origins(person)) {
    const auto same = [&](const Origin& old) {
      return Covers(old, origin) ||
             (old.label == origin.label && old.enrolled_at == origin.enrolled_at);
    };
    if (std::ranges::any_of(known, same)) continue;
    std::vector<Sample> samples;
    for (const Sample& sample : all) {
      if (sample.origin == origin.id) samples.emplace_back(sample).jpeg = from.Crop(sample.id);
    }
    into.AddSamples(target, origin, samples);
    added += std::ssize(samples);
  }
  return added;
}

void CopyModels(const Gallery& from, Gallery& into, const std::map<PersonId, PersonId>& ids) {
  for (const std::string& key : into.SettingKeys()) into.SetSetting(key, std::nullopt);
  for (const std::string& key : from.SettingKeys()) into.SetSetting(key, from.Setting(key));
  from.ForEachModel([&](PersonId person, const std::string& /*name*/, std::string_view delm) {
    into.SetModel(ids.at(person), MeanFeature(from.Features(person)), std::string(delm));
  });
}

void RequireOnePack(const Gallery& from, const Gallery& into) {
  const PackRecord theirs = from.pack().value_or(PackRecord());
  const PackRecord ours = into.pack().value_or(PackRecord());
  if (from.CountPeople() == 0 || theirs.identity == ours.identity) return;
  throw Error(
      "{0} was made with other models ({1}, id {2}); convert it first with `facetally train "
      "--gallery {0} --models {3}`",
      from.path().string(), theirs.name, theirs.identity, ours.location);
}

ImportSummary Import(const Gallery& from, Gallery& into, const TrainingOptions& training) {
  const bool copy = into.CountPeople() == 0;
  if (!copy) RequireOnePack(from, into);
  ImportSummary summary;
  std::map<PersonId, PersonId> ids;
  std::vector<PersonId> grown;
  for (const Person& person : from.People()) {
    if (copy) into.RetireIds(person.id - 1);
    const std::optional<Person> known = into.Find(person.name);
    const PersonId id = ids[person.id] = known ? known->id : into.AddPerson(person.name);
    const std::int64_t added = CopySamples(from, person.id, into, id);
    if (added > 0) grown.push_back(id);
    summary.samples += added;
  }
  summary.people = std::ssize(grown);
  if (copy) {
    into.RetireIds(from.LastId());
    CopyModels(from, into, ids);
  } else if (!grown.empty()) {
    FitAfterGrowth(into, grown, training);
  }
  return summary;
}

}  // namespace

ImportSummary ImportGallery(const Gallery& from, Gallery& into, const TrainingOptions& training) {
  from.Check();
  ImportSummary summary;
  from.Read([&] { into.Write([&] { summary = Import(from, into, training); }); });
  return summary;
}

}  // namespace facetally
