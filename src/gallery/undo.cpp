#include "gallery/undo.h"

#include "gallery/train/fit.h"
#include "history/sighting_edits.h"
#include "recognition/gallery_pack.h"

namespace facetally {
namespace {

constexpr std::size_t kUndosKept = 20;
constexpr double kUndoKeptS = 3600;

// Leaves in `ids`, which held those from before, the ones that only `now` has.
void KeepGained(std::set<std::int64_t>& ids, std::set<std::int64_t> now) {
  for (const std::int64_t id : ids) now.erase(id);
  ids = std::move(now);
}

}  // namespace

void Undo::Before(const Gallery& gallery, const std::set<PersonId>& people,
                  std::vector<Sighting> sightings, const std::set<std::string>& labels) {
  sightings_ = std::move(sightings);
  for (const PersonId id : people) {
    const std::optional<Person> person = gallery.FindById(id);
    if (!person) continue;
    PersonEdit& edit = people_[id];
    edit.name = person->name;
    const std::vector<Sample> samples = gallery.Samples(id);
    for (const Origin& origin : gallery.Origins(id)) {
      edit.gained_origins.insert(origin.id);
      if (!labels.contains(origin.label)) continue;
      std::vector<Sample>& kept = edit.lost_origins.emplace_back(origin, 0).second;
      for (const Sample& sample : samples) {
        if (sample.origin == origin.id) kept.emplace_back(sample).jpeg = gallery.Crop(sample.id);
      }
    }
    if (edit.lost_origins.size() == edit.gained_origins.size())  // They may go altogether.
      std::ranges::move(gallery.sightings().List({.person = id, .indexed_too = true}),
                        std::back_inserter(sightings_));
  }
  for (const Rejection& rejection : gallery.Rejections()) {
    const auto edit = people_.find(rejection.person);
    if (edit == people_.end()) continue;
    edit->second.gained_rejections.insert(rejection.id);
    edit->second.lost_rejections.emplace_back(rejection, gallery.RejectionCrop(rejection.id));
  }
}

void Undo::After(const Gallery& gallery, PersonId named) {
  gallery_id_ = gallery.Setting("id").value_or("");
  if (named != 0) people_.try_emplace(named);
  for (auto& [id, edit] : people_) {
    edit.removed = !gallery.FindById(id);
    std::set<OriginId> origins;
    for (const Origin& origin : gallery.Origins(id)) origins.insert(origin.id);
    std::set<RejectionId> rejections;
    for (const Rejection& rejection : gallery.Rejections()) {
      if (rejection.person == id) rejections.insert(rejection.id);
    }
    std::erase_if(edit.lost_origins,
                  [&](const auto& old) { return origins.contains(old.first.id); });
    std::erase_if(edit.lost_rejections,
                  [&](const auto& old) { return rejections.contains(old.first.id); });
    KeepGained(edit.gained_origins, origins);
    KeepGained(edit.gained_rejections, rejections);
  }
}

void Undo::Revert(Gallery& gallery, PersonId person, const PersonEdit& edit) {
  if (edit.removed ? gallery.Find(edit.name).has_value() : !gallery.FindById(person))
    throw Error(ErrorKind::kConflict, "that cannot be undone, since its people have changed");
  if (edit.removed) gallery.RestorePerson(person, edit.name);
  for (const OriginId origin : edit.gained_origins) gallery.RemoveOrigin(origin);
  for (const RejectionId rejection : edit.gained_rejections) gallery.RemoveRejection(rejection);
  for (const auto& [origin, samples] : edit.lost_origins)
    gallery.AddSamples(person, origin, samples);
  for (const auto& [rejection, jpeg] : edit.lost_rejections)
    gallery.AddRejection(person, rejection.embedding, jpeg);
}

void Undo::operator()(Workspace& workspace) const {
  const FaceModels& models = workspace.packs().Models();
  workspace.writer().Change([&](Gallery& gallery) {
    if (gallery.Setting("id").value_or("") != gallery_id_)
      throw Error(ErrorKind::kConflict, "that cannot be undone, since the gallery was replaced");
    gallery.Write([&] {
      RequireSamePack(gallery, models);
      for (const auto& [person, edit] : people_) Revert(gallery, person, edit);
      const Sightings sightings = gallery.sightings();
      for (const Sighting& old : sightings_) sightings.Assign(old);
      for (const auto& [person, edit] : people_) {
        const bool was_new = edit.name.empty();
        if (!was_new || !gallery.Origins(person).empty()) continue;
        UnnameSightings(sightings, person);
        gallery.RemovePerson(person);
      }
      FitEveryone(gallery, workspace.config().training, NoProgress);
    });
    workspace.writer().Scrub(gallery, Scrubbed::kPeople);
  });
}

void UndoLog::Expire() {
  while (entries_.size() > kUndosKept ||
         (!entries_.empty() && entries_.begin()->second.age.seconds() > kUndoKeptS)) {
    entries_.erase(entries_.begin());
  }
}

std::int64_t UndoLog::Add(Step undo) {
  const std::scoped_lock lock(mutex_);
  entries_.emplace(++last_id_, Entry{std::move(undo)});
  Expire();
  return last_id_;
}

void UndoLog::Apply(Workspace& workspace, std::int64_t id) {
  std::unique_lock lock(mutex_);
  Expire();
  auto entry = entries_.extract(id);
  if (!entry) throw Error(ErrorKind::kNotFound, "that was undone already, or is too long ago");
  lock.unlock();
  try {
    entry.mapped().undo(workspace);
  } catch (...) {
    lock.lock();
    entries_.insert(std::move(entry));
    throw;
  }
}

}  // namespace facetally
