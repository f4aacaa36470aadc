#include "gallery/backup/import.h"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <map>
#include <set>

#include "gallery/train/fit.h"
#include "media/input/source_name.h"
#include "util/temp_folder.h"
#include "workspace/outputs.h"

namespace facetally {
namespace {

// Returns the number of samples that were new.
std::int64_t CopySamples(const Gallery& from, PersonId person, Gallery& into, PersonId target) {
  const std::vector<Origin> known = into.Origins(target);
  const std::vector<Sample> all = from.Samples(person);
  std::int64_t added = 0;
  for (const Origin& origin : from.Origins(person)) {
    const auto same = [&](const Origin& old) {
      return Includes(old, origin) ||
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
    if (known.emplace(person, jpeg).second) into.AddRejection(person, rejection.embedding, jpeg);
  }
}

void CopyModels(const Gallery& from, Gallery& into, const std::map<PersonId, PersonId>& ids) {
  const std::optional<std::string> own_id = into.Setting("id");
  for (const std::string& key : into.SettingKeys()) into.SetSetting(key, std::nullopt);
  for (const std::string& key : from.SettingKeys()) {
    if (!key.starts_with(kMergedSetting)) into.SetSetting(key, from.Setting(key));
  }
  // The id claims the other gallery's sightings, which only fit if everyone kept their number.
  if (std::ranges::any_of(ids, [](const auto& pair) { return pair.first != pair.second; }))
    into.SetSetting("id", own_id);
  std::vector<PersonId> people;
  people.reserve(ids.size());
  for (const auto& [person, id] : ids) people.push_back(person);
  from.ForEachModel(people, [&](const StoredModel& model) {
    into.SetModel(ids.at(model.mean.person), model.mean.embedding, std::string(model.delm));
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

// Leaves in `ids` the ids that the people have there.
ImportSummary ImportPeople(const Gallery& from, Gallery& into, const TrainingOptions& training,
                           std::map<PersonId, PersonId>& ids) {
  const bool copy = into.CountPeople() == 0;
  if (!copy) RequireOnePack(from, into);
  if (!copy) into.RetireSeenIds();
  ImportSummary summary;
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

ImportSummary ImportGallery(Workspace& workspace, const std::string& file, bool with_sightings) {
  if (IsDatabaseAddress(file))
    throw InvalidArgument("an import is from a file; export that database to one first");
  if (with_sightings) RequireReadableFile(FilesOfGallery(file).back());
  with_sightings = with_sightings || (workspace.gallery().in_database() && !file.empty() &&
                                      std::filesystem::exists(FilesOfGallery(file).back()));
  if (!with_sightings) RequireReadableFile(file);  // An index needs no people.
  if (IsPartOfGallery(workspace.config(), file))
    throw BadInput("{} is the gallery itself; give an exported file", file);
  const Gallery from = with_sightings ? Gallery::OpenBackup(file) : Gallery(file);
  const bool has_people = from.CountPeople() > 0;
  if (!has_people && !with_sightings)
    throw BadInput("{} holds nobody; give an exported gallery", file);
  from.Check();
  const Config& config = workspace.config();
  ImportSummary summary;
  const auto import = [&](Gallery& into) {
    std::map<PersonId, PersonId> ids;
    if (has_people) summary = ImportPeople(from, into, config.training, ids);
    if (with_sightings) summary.sightings = into.AddSightingsOf(from, ids);
  };
  workspace.writer().Change([&](Gallery& into) {
    if (with_sightings) into.PrepareSightings();
    from.Read([&] { into.Write([&] { import(into); }); });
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
