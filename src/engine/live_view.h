#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <string>

#include "engine/watch.h"
#include "history/recent_tracks.h"
#include "history/sighting_log.h"
#include "render/picture_feed.h"
#include "util/event_feed.h"
#include "util/stopwatch.h"

namespace facetally {

struct SourceStatus {
  // connecting, running, reconnecting, ended or failed.
  std::string state = "connecting";
  std::string trouble;
  double fps = 0;
  std::int64_t frames = 0;
  std::int64_t dropped = 0;
  cv::Size size;
  std::vector<FaceResult> faces;
  bool standby = false;
};

// All that can be looked at of one running source. Nothing here makes the pipeline wait for a
// viewer.
class LiveView : public SourceObserver {
 public:
  LiveView(const WatchedSource& source, EventFeed& events, SightingLog& log,
           std::optional<int> process, std::function<void()> on_removed)
      : name_(source.name),
        config_(source.config),
        on_removed_(std::move(on_removed)),
        events_(events),
        tracks_(log.AddSource(source.name), process,
                [&log](const TrackRecord& track) { log.Note(track); }) {}

  void OnOpened(const Source& source) override { source_ = &source; }
  void OnOutage(const std::optional<Error>& trouble) override;
  void OnEnded(const SourceOutcome& outcome) override;
  void OnRemoved() override { on_removed_(); }
  bool IsWatched() const override { return viewers_ > 0; }
  void OnEvent(const Event& event) override;
  void OnFrame(const FrameResult& result) override;
  void OnGap(const Moment& moment) override;

  // Any thread may call the rest.
  const std::string& name() const { return name_; }
  const SourceConfig& config() const { return config_; }
  void SetVisit(TrackId track, const Visit& visit) { tracks_.SetVisit(track, visit); }
  SourceStatus status() const;
  PictureFeed& pictures() { return pictures_; }
  // Throws if the track is not, or no longer, remembered.
  TrackRecord RequireTrack(TrackId track) const;
  std::atomic<int>& viewers() { return viewers_; }

 private:
  void NoSignal(const std::string& state, const std::optional<std::string>& trouble);

  const std::string name_;
  const SourceConfig config_;
  const std::function<void()> on_removed_;
  EventFeed& events_;
  const Source* source_ = nullptr;
  PictureFeed pictures_;
  RecentTracks tracks_;
  std::atomic<int> viewers_ = 0;

  mutable std::mutex mutex_;
  SourceStatus status_;
  Stopwatch clock_;
  std::deque<double> arrivals_s_;  // Of the latest frames.
};

}  // namespace facetally
