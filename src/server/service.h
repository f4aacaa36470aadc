#pragma once

#include <deque>
#include <mutex>
#include <stop_token>

#include "engine/live_view.h"
#include "engine/sighting_log.h"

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
  std::mutex reading_upload;  // One at a time, so that the sources keep their share of the machine.
  std::stop_source closing;
};

}  // namespace facetally
