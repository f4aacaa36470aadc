#pragma once

#include <deque>
#include <mutex>
#include <stop_token>

#include <semaphore>

#include "engine/live_view.h"
#include "engine/sighting_log.h"
#include "engine/undo.h"

namespace facetally {

// What the routes work with.
struct Service {
  Service(Workspace& engine, const std::vector<std::string>& source_names)
      : workspace(engine), log(engine) {
    for (const std::string& name : source_names)
      sources.emplace_back(name, events, [this](const TrackRecord& track) { log.Note(track); });
  }

  Workspace& workspace;
  SightingLog log;
  EventFeed events;
  std::deque<LiveView> sources;
  UndoLog undo;
  // Few are read at a time, so that the sources keep their share of the machine; but more than one,
  // so that a long clip does not hold up a photo.
  std::counting_semaphore<> reading_uploads{2};
  std::mutex indexing;
  std::stop_source closing;
};

}  // namespace facetally
