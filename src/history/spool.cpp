#include "history/spool.h"

#include <memory>
#include <vector>

namespace facetally {
namespace {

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

}  // namespace

void KeepWaiting(const LocalCopy& local, const TrackReport& report) {
  Gallery copy = local.Connect();
  copy.PrepareSightings();
  copy.WriteSightings([&] {
    const Sightings waiting = copy.sightings();
    const SightingId id = waiting.Put(report.sighting);  // In place of an earlier report.
    waiting.SetFaces(id, report.crops);
    waiting.SetEmbeddings(id, report.faces);
    if (report.visit) waiting.SetVisit(id, report.visit->id, *report.visit->scene);
  });
}

std::int64_t CountWaiting(const LocalCopy& local) {
  return local.Connect().index().CountAtCameras();
}

void DeliverWaiting(Gallery& copy, Gallery& shared) {
  if (copy.index().empty()) return;
  const bool same_gallery = copy.Setting("id") == shared.Setting("id");
  // No models are loaded yet, so only a built-in pack's faces can be grouped.
  const PackRecord pack = shared.pack().value_or(PackRecord());
  const std::optional<Manifest> manifest = NamedManifest(pack.name);
  for (bool more = true; more;) {
    copy.WriteSightings([&] {
      const Sightings waiting = copy.sightings();
      std::vector<Sighting> batch = waiting.List({.limit = kDeliveredAtOnce, .oldest_first = true});
      if (batch.empty()) batch = waiting.List({.limit = kDeliveredAtOnce, .hidden = true});
      for (const Sighting& sighting : batch) {
        TrackReport report = ReportFrom(waiting, sighting);
        if (manifest && sighting.IsOf(pack.identity))
          report.comparison.emplace(manifest->distances);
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

}  // namespace facetally
