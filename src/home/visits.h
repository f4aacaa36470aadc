#pragma once

#include <list>
#include <map>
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

// Follows the visits at some sources, and tells of them: to a file, to listeners, to a broker and
// to webhooks. Any thread may call it.
class Visits {
 public:
  explicit Visits(Workspace& workspace);
  ~Visits();

  // What that source must report to. It takes the place of an earlier one with that index.
  std::shared_ptr<SourceObserver> Add(std::size_t index, const std::string& name,
                                      const VisitOptions& options);

  // Whom to tell from now on. Those that stay as they were are not disturbed, and a broker that is
  // left is cleared. None is connected to until there is a source. One thread at a time.
  void Notify(MqttOptions broker, const std::vector<WebhookOptions>& webhooks);
  void WarnOfUnwatchedSources() const;  // That a webhook waits for.

  // Set these two before any source runs. The listener hears, on the source's thread, of the visit
  // of each face in view.
  using TrackListener = std::function<void(std::size_t source, TrackId track, const Visit& visit)>;
  void ListenToTracks(TrackListener listener) { track_listener_ = std::move(listener); }
  void WriteTo(std::shared_ptr<LineWriter> file) { file_ = std::move(file); }

  const EventFeed& feed() const { return feed_; }
  std::vector<Visit> Present() const;  // Pictures too.

  std::int64_t mqtt_dropped() const;
  std::int64_t webhooks_dropped() const;
  bool broker_connected() const;

 private:
  class SourceVisits;

  void Announce(VisitEvent event);
  void SetOnline(const std::string& source, bool online);
  void Remove(std::size_t index);
  void Warn(const std::string& trouble) const;
  // Catches up with renames and removals.
  void FollowPeople();
  // The rest are called under the lock.
  // With its person's present name. A removed person has none.
  Visit AsNamedNow(Visit visit) const;
  std::vector<std::string> SourceNames() const;
  void ShowSourcesToBroker();

  Workspace& workspace_;
  const RecogniserSlot& recogniser_;
  EventFeed feed_;
  std::shared_ptr<LineWriter> file_;
  TrackListener track_listener_;

  mutable std::mutex mutex_;
  MqttOptions broker_;
  std::unique_ptr<MqttPublisher> mqtt_;
  std::list<Webhook> webhooks_;
  std::shared_ptr<const Recogniser> people_from_;
  MqttPublisher::People people_;
  std::map<std::size_t, std::shared_ptr<SourceVisits>> sources_;
  std::jthread people_thread_;
};

}  // namespace facetally
