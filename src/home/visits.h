#pragma once

#include <deque>
#include <mutex>
#include <thread>

#include "engine/watch.h"
#include "home/mqtt/publisher.h"
#include "home/visit_tracker.h"
#include "home/webhook.h"
#include "util/event_feed.h"

namespace facetally {

// Follows the visits at the sources of a Watch, and tells of them: to a file, to listeners, and to
// the broker and the webhooks of the config. Any thread may call it.
class Visits {
 public:
  // For a server that watches nothing.
  explicit Visits(Workspace& workspace);
  // Before the watch runs.
  Visits(Workspace& workspace, Watch& watch);
  ~Visits();

  // Hears, on the source's thread, of the visit of each face in view. Set it before the watch runs.
  using TrackListener = std::function<void(std::size_t source, TrackId track, const Visit& visit)>;
  void ListenToTracks(TrackListener listener) { track_listener_ = std::move(listener); }

  const EventFeed& feed() const { return feed_; }
  std::vector<Visit> Present() const;

  struct Drops {
    std::int64_t mqtt = 0;
    std::int64_t webhooks = 0;
  };
  Drops drops() const;
  bool broker_connected() const { return mqtt_ && mqtt_->connected(); }

 private:
  class SourceVisits;

  void Announce(VisitEvent event);
  // Catches up with renames and removals.
  void FollowPeople();
  // With its person's present name. A removed person has none.
  Visit AsNamedNow(Visit visit) const;

  Workspace& workspace_;
  const RecogniserSlot& recogniser_;
  EventFeed feed_;
  std::shared_ptr<LineWriter> file_;
  std::optional<MqttPublisher> mqtt_;
  std::deque<Webhook> webhooks_;
  TrackListener track_listener_;
  mutable std::mutex people_mutex_;
  std::shared_ptr<const Recogniser> people_from_;
  MqttPublisher::People people_;
  std::vector<std::unique_ptr<SourceVisits>> sources_;
  std::jthread people_thread_;
};

}  // namespace facetally
