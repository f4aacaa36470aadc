#include "workspace/local_copy.h"

#include "util/sha256.h"
#include "util/user_dirs.h"

namespace facetally {
namespace {

constexpr const char* kCopiedRevision = "copied.revision";
constexpr std::int64_t kDeliveredAtOnce = 50;

TrackReport ReportFrom(const Sightings& waiting, const Sighting& sighting) {
  TrackReport report{sighting, waiting.Faces(sighting.id), waiting.Embeddings(sighting.id)};
  report.sighting.id = report.sighting.group = report.sighting.former_group = 0;
  report.sighting.group_size = 0;
  if (sighting.visit != 0) {
    report.visit.emplace().id = sighting.visit;
    report.visit->scene = std::make_shared<std::string>(waiting.Scene(sighting.visit));
  }
  return report;
}

// The oldest first. Each leaves the copy only after the database has it, and a second delivery
// changes nothing.
void Deliver(Gallery& copy, Gallery& shared) {
  if (copy.index().empty()) return;
  const bool same_gallery = copy.Setting("id") == shared.Setting("id");
  for (bool more = true; more;) {
    copy.WriteSightings([&] {
      const Sightings waiting = copy.sightings();
      std::vector<Sighting> batch = waiting.List({.limit = kDeliveredAtOnce, .oldest_first = true});
      if (batch.empty()) batch = waiting.List({.limit = kDeliveredAtOnce, .hidden = true});
      for (const Sighting& sighting : batch) {
        TrackReport report = ReportFrom(waiting, sighting);
        if (!same_gallery) {  // Its ids mean other people.
          report.sighting.person = 0;
          report.sighting.nearest = report.sighting.runner_up = {};
        }
        StoreReport(shared, report, /*stored_before=*/false);
        waiting.Remove(sighting.id);
      }
      more = !batch.empty();
    });
  }
  copy.ScrubSightings();
}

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

LocalCopy::LocalCopy(const std::string& address)
    : file_(DataDir() / "shared" /
            (Sha256(DatabaseAddress(address).identity).substr(0, 16) + ".db")) {}

bool LocalCopy::exists() const {
  std::error_code ignored;
  return std::filesystem::exists(file_, ignored);
}

void LocalCopy::CatchUp(Gallery& shared) const {
  Gallery copy = Gallery::Reconnect(file_, {});
  Deliver(copy, shared);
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

void LocalCopy::Keep(const TrackReport& report) const {
  Gallery copy = Gallery::Reconnect(file_, {});
  copy.PrepareSightings();
  copy.WriteSightings([&] {
    const Sightings waiting = copy.sightings();
    const SightingId id = waiting.Put(report.sighting);  // In place of an earlier report.
    waiting.SetFaces(id, report.crops);
    waiting.SetEmbeddings(id, report.faces);
    if (report.visit) waiting.SetVisit(id, report.visit->id, *report.visit->scene);
  });
}

std::int64_t LocalCopy::CountWaiting() const {
  return Gallery::Reconnect(file_, {}).index().CountAtCameras();
}

}  // namespace facetally
