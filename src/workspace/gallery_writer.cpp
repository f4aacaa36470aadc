#include "workspace/gallery_writer.h"

#include <tbb/task_arena.h>

#include "util/log.h"

namespace facetally {

void GalleryWriter::Change(const std::function<void(Gallery&)>& work) {
  {
    const std::unique_lock lock(changing_, std::chrono::minutes(1));
    if (!lock)
      throw Error(ErrorKind::kBusy,
                  "another change to the gallery is taking long; try again when that has finished");
    tbb::task_arena(config_.threads).execute([&] {
      gallery_.Use([&](Gallery& gallery) {
        work(gallery);
        fallback_.Follow(gallery);
      });
    });
  }
  recogniser_.Refresh();
}

void GalleryWriter::Expire(Gallery& gallery) const {
  const std::optional<Error> failure = FailureOf([&] {
    bool due = false;
    gallery.Read([&] { due = gallery.expiry().IsDue(config_.sightings); });
    if (due) gallery.WriteAtCameras([&] { gallery.expiry().Apply(config_.sightings); });
  });
  if (failure && failure->kind() == ErrorKind::kDatabaseAway) throw Error(*failure);
  if (failure) log::Debug("engine", "nothing expired: {}", failure->what());
}

void GalleryWriter::Scrub(Gallery& gallery, Scrubbed part) const {
  const std::optional<Error> failure =
      FailureOf([&] { part == Scrubbed::kPeople ? gallery.Scrub() : gallery.ScrubSightings(); });
  if (!failure) return;
  const std::string& cause = failure->subjects()[0];
  warn_(
      Caution("the change is stored, but {} could not be rewritten ({}), so traces of what "
              "went may stay on the disk until the next removal",
              gallery_.location(), cause.empty() ? failure->what() : cause));
}

}  // namespace facetally
