#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <string>

#include "core/stopwatch.h"
#include "media/source.h"
#include "server/event_feed.h"
#include "server/picture_feed.h"
#include "server/visit_book.h"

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
};

// All that the server shows of one source. Nothing here makes the pipeline wait for a client.
class SourceFeed : public Sink {
 public:
  SourceFeed(const std::string& name, EventFeed& events, VisitBook::Reporter report)
      : name_(name), events_(events), visits_(name, std::move(report)) {}

  // Before the first frame. The source is asked only while frames come.
  void Attach(const Source& source) { source_ = &source; }
  void OnEvent(const Event& event) override;
  void OnFrame(const FrameResult& result) override;
  void OnGap(const Moment& moment) override;

  // Any thread may call the rest.
  void SetReconnecting(const std::string& trouble);
  void SetEnded(const std::optional<std::string>& failure);

  const std::string& name() const { return name_; }
  SourceStatus status() const;
  PictureFeed& pictures() { return pictures_; }
  const VisitBook& visits() const { return visits_; }
  std::atomic<int>& viewers() { return viewers_; }

 private:
  void GoDark(const std::string& state, const std::optional<std::string>& trouble);

  const std::string name_;
  EventFeed& events_;
  const Source* source_ = nullptr;
  PictureFeed pictures_;
  VisitBook visits_;
  std::atomic<int> viewers_ = 0;

  mutable std::mutex mutex_;
  SourceStatus status_;
  Stopwatch clock_;
  std::deque<double> arrivals_s_;  // Of the latest frames.
};

}  // namespace facetally
