#include "workspace/local_copy.h"

#include <map>

namespace facetally {
namespace {

constexpr const char* kCopiedRevision = "copied.revision";

// A person's one origin has their model's version for a label, and its one sample the quality of
// their best.
void CopyModels(const Gallery& shared, Gallery& copy) {
  std::map<PersonId, std::string> versions;
  for (const ModelVersion& model : shared.ModelVersions()) versions[model.person] = model.version;
  for (const Person& person : copy.People()) {
    const auto now = versions.find(person.id);
    if (now != versions.end() && now->second == copy.Origins(person.id).at(0).label) {
      versions.erase(now);
    } else {
      copy.RemovePerson(person.id);
    }
  }
  std::vector<PersonId> changed;
  changed.reserve(versions.size());
  for (const auto& [person, version] : versions) changed.push_back(person);
  shared.ForEachModel(changed, [&](const StoredModel& model) {
    const PersonId person = model.mean.person;
    copy.RestorePerson(person, model.mean.name);
    copy.AddSamples(person, {versions[person], ""}, std::array{Sample{0, model.best_quality, {}}});
    copy.SetModel(person, model.mean.embedding, std::string(model.delm));
    for (const Embedding& rejected : model.rejected) copy.AddRejection(person, rejected, "");
  });
}

}  // namespace

LocalCopy::LocalCopy(const std::string& address, Deliver deliver)
    : deliver_(deliver), file_(BesideGallery(address, ".db")) {}

bool LocalCopy::exists() const {
  std::error_code ignored;
  return std::filesystem::exists(file_, ignored);
}

void LocalCopy::CatchUp(Gallery& shared) const {
  Gallery copy = Connect();
  deliver_(copy, shared);
  const std::string revision = std::to_string(shared.Refresh().other_changes);
  if (copy.Setting(kCopiedRevision) == revision) return;
  // The copy is locked first, so that no process puts back an older state than another's.
  copy.Write([&] {
    shared.Read([&] {
      if (copy.Setting("id") != shared.Setting("id")) {
        for (const Person& person : copy.People()) copy.RemovePerson(person.id);
      }
      for (const std::string& key : copy.SettingKeys()) copy.SetSetting(key, std::nullopt);
      for (const std::string& key : shared.SettingKeys()) copy.SetSetting(key, shared.Setting(key));
      CopyModels(shared, copy);
    });
    copy.SetSetting(kCopiedRevision, revision);
  });
}

}  // namespace facetally
