#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "engine/live_view.h"

namespace facetally {

// A view of each of a watch's sources, as they come and go, and the log that keeps what they see.
// Any thread may call it.
class LiveViews {
 public:
  using ByIndex = std::map<std::size_t, std::shared_ptr<LiveView>>;

  // Before the watch runs.
  LiveViews(Workspace& workspace, Watch& watch, Visits& visits) : log_(workspace) {
    watch.Observe([this, &workspace](const WatchedSource& source) {
      auto view =
          std::make_shared<LiveView>(source, events_, log_, workspace.recogniser().ProcessNumber(),
                                     [this, index = source.index] { Remove(index); });
      const std::scoped_lock lock(mutex_);
      return views_[source.index] = view;
    });
    visits.ListenToTracks([this](std::size_t source, TrackId track, const Visit& visit) {
      At(source)->SetVisit(track, visit);
    });
  }

  ByIndex All() const {
    const std::scoped_lock lock(mutex_);
    return views_;
  }

  // Null if there is none.
  std::shared_ptr<LiveView> At(std::size_t index) const {
    const std::scoped_lock lock(mutex_);
    return views_.contains(index) ? views_.at(index) : nullptr;
  }

  const EventFeed& events() const { return events_; }
  const SightingLog& log() const { return log_; }

 private:
  void Remove(std::size_t index) {
    const std::scoped_lock lock(mutex_);
    views_.erase(index);
  }

  SightingLog log_;
  EventFeed events_;
  mutable std::mutex mutex_;
  ByIndex views_;
};

}  // namespace facetally
