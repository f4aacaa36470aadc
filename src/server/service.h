#pragma once

#include <deque>
#include <mutex>
#include <stop_token>

#include <semaphore>

#include "engine/live_view.h"
#include "gallery/undo.h"
#include "history/sighting_log.h"
#include "home/visits.h"

namespace facetally {

// What the routes work with.
struct Service {
  Service(Workspace& engine, Visits& its_visits)
      : workspace(engine), visits(its_visits), log(engine) {}

  // Before the watch runs, and before anything is served.
  void Show(Watch& watch) {
    for (const std::string& name : watch.names()) {
      const std::size_t index = sources.size();
      watch.Observe(index, sources.emplace_back(name, watch.config(index), events, log,
                                                workspace.recogniser().ProcessNumber()));
    }
    visits.ListenToTracks([this](std::size_t source, TrackId track, const Visit& visit) {
      sources[source].SetVisit(track, visit);
    });
  }

  Workspace& workspace;
  Visits& visits;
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
