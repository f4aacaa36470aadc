#include "engine/gallery_import.h"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <map>
#include <set>

#include "core/temp_folder.h"
#include "engine/outputs.h"
#include "media/input/source_name.h"
#include "train/fit.h"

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

// Those that the person has already are not added again.
void CopyRejections(const Gallery& from, Gallery& into, const std::map<PersonId, PersonId>& ids) {
  std::set<std::pair<PersonId, std::string>> known;
  for (const Rejection& rejection : into.Rejections())
    known.emplace(rejection.person, into.RejectionCrop(rejection.id));
  for (const Rejection& rejection : from.Rejections()) {
    const PersonId person = ids.at(rejection.person);
    const std::string jpeg = from.RejectionCrop(rejection.id);
    if (known.emplace(person, jpeg).second) into.AddRejection(person, rejection.feature, jpeg);
  }
}

void CopyModels(const Gallery& from, Gallery& into, const std::map<PersonId, PersonId>& ids) {
  const std::optional<std::string> own_id = into.Setting("id");
  for (const std::string& key : into.SettingKeys()) into.SetSetting(key, std::nullopt);
  for (const std::string& key : from.SettingKeys()) into.SetSetting(key, from.Setting(key));
  // The id claims the other gallery's sightings, which only fit if everyone kept their number.
  if (std::ranges::any_of(ids, [](const auto& pair) { return pair.first != pair.second; }))
    into.SetSetting("id", own_id);
  from.ForEachModel([&](PersonId person, const std::string& /*name*/, std::string_view delm) {
    into.SetModel(ids.at(person), MeanFeature(from.Features(person)), std::string(delm));
  });
}

void RequireOnePack(const Gallery& from, const Gallery& into) {
  const PackRecord theirs = from.pack().value_or(PackRecord());
  const PackRecord ours = into.pack().value_or(PackRecord());
  if (from.CountPeople() == 0 || theirs.identity == ours.identity) return;
  throw Error(ErrorKind::kImportOfOtherPack,
              fmt::format("{} was made with other models ({}, id {})", from.location(), theirs.name,
                          theirs.identity),
              {from.location(), ours.location});
}

ImportSummary Import(const Gallery& from, Gallery& into, const TrainingOptions& training) {
  const bool copy = into.CountPeople() == 0;
  if (!copy) RequireOnePack(from, into);
  if (!copy) into.RetireSeenIds();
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
  CopyRejections(from, into, ids);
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

ImportSummary ImportGallery(Workspace& workspace, const std::string& file) {
  RequireReadableFile(file);
  if (IsPartOfGallery(workspace.config(), file))
    throw BadInput("{} is the gallery itself; give an exported file", file);
  const Gallery from(file);
  if (from.CountPeople() == 0) throw BadInput("{} holds nobody; give an exported gallery", file);
  from.Check();
  ImportSummary summary;
  workspace.Change([&](Gallery& into) {
    from.Read(
        [&] { into.Write([&] { summary = Import(from, into, workspace.config().training); }); });
  });
  return summary;
}

ImportSummary ImportGallery(Workspace& workspace, std::istream& bytes, const std::string& name) {
  const TempFolder folder;
  std::ofstream copy(folder.path() / name, std::ios::binary);
  if (bytes.peek() != EOF && (!(copy << bytes.rdbuf() << std::flush) || bytes.peek() != EOF)) {
    throw MakeError(ErrorKind::kCannotWrite,
                    "cannot write a working copy in {}: {}; check the free space there",
                    folder.path().parent_path().string(), std::strerror(errno));
  }
  return ImportGallery(workspace, folder.path() / name);
}

}  // namespace facetally
