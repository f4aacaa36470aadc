#pragma once

#include <deque>
#include <mutex>
#include <thread>

#include "home/mqtt/publisher.h"
#include "home/visit_tracker.h"
#include "home/webhook.h"
#include "pipeline/source_observer.h"
#include "util/event_feed.h"
#include "util/line_writer.h"
#include "workspace/workspace.h"

namespace facetally {

// Follows the visits at some sources, and tells of them: to a file, to listeners, and to
// the broker and the webhooks of the config. Any thread may call it.
class Visits {
 public:
  // For a server that watches nothing.
  explicit Visits(Workspace& workspace);
  // `open_file` may give null. It is called once the broker's settings have proved usable.
  Visits(Workspace& workspace, const std::vector<SourceConfig>& sources,
         const std::function<std::shared_ptr<LineWriter>()>& open_file);
  ~Visits();

  // What that source must report to.
  SourceObserver& observer(std::size_t source);

  // Hears, on the source's thread, of the visit of each face in view. Set it before they run.
  using TrackListener = std::function<void(std::size_t source, TrackId track, const Visit& visit)>;
  void ListenToTracks(TrackListener listener) { track_listener_ = std::move(listener); }

  const EventFeed& feed() const { return feed_; }
  std::vector<Visit> Present() const;  // Pictures too.

  std::int64_t mqtt_dropped() const { return mqtt_ ? mqtt_->dropped() : 0; }
  std::int64_t webhooks_dropped() const;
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
