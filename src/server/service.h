#pragma once

#include <stop_token>

#include <semaphore>

#include "archive/folder_indexer.h"
#include "engine/live_views.h"
#include "engine/settings_follower.h"
#include "gallery/undo.h"
#include "redact/look.h"
#include "server/tasks.h"

namespace facetally {

// What the routes work with.
struct Service {
  Service(Workspace& engine, Visits& its_visits, LiveViews& views, SettingsFollower* settings)
      : workspace(engine), visits(its_visits), sources(views), follower(settings) {}

  // After a removal, since what was made before it may show what went.
  void DropResults() {
    tasks.RemoveAll();
    looks.Clear();
  }

  Workspace& workspace;
  Visits& visits;
  LiveViews& sources;
  SettingsFollower* follower;  // Null if this process takes no notice of the saved settings.
  UndoLog undo;
  RecentLooks looks;
  FolderIndexer indexer{workspace};
  // Few are read at a time, so that the sources keep their share of the machine; but more than one,
  // so that a long clip does not hold up a photo.
  std::counting_semaphore<> reading_uploads{2};
  std::stop_source closing;
  Tasks tasks;
};

}  // namespace facetally
