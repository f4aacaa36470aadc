#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "home/visit.h"
#include "pipeline/results.h"

namespace facetally {

// A face of a track, whose own crop is for enrolling alone.
struct KeptFace : FaceResult {
  bool hidden = false;
  cv::Mat with_covers{};  // To show in place of the crop, if its frame had any.
};

struct FacePicture {
  float quality = 0;
  cv::Mat crop;
};

// A track with its best faces: all that is needed to keep it as a sighting, or to enroll it.
struct TrackRecord {
  std::string label;  // No other track has it.

  std::string source;
  ClockTime at;
  double first_s = 0;
  double last_s = 0;
  Decision decision;            // The latest that was not pending.
  std::vector<KeptFace> faces;  // The best first,
  double best_s = 0;            // and when that was seen.
  std::optional<Visit> visit{};
  bool hidden = false;  // In its latest frame.
  cv::Mat stand_in{};   // As it looked when it was last hidden, or last ceased to be.

  // Those that may be shown and stored, the best first. While it is hidden, that is only its cover.
  std::vector<FacePicture> Pictures() const;
  // As JPEG; empty if it has none yet.
  std::string BestCrop() const;
};

// Gathers one source's tracks. It remembers them a little past their end, because people walk off
// while their name is being typed.
class RecentTracks : public Sink {
 public:
  // Called when a track is decided, changes or ends, and now and then in between. Must not block.
  using Reporter = std::function<void(const TrackRecord&)>;

  // `process` tells its labels from those of other processes that share the gallery.
  RecentTracks(std::string source, std::optional<int> process, Reporter report)
      : source_(std::move(source)), process_(process), report_(std::move(report)) {}

  void OnEvent(const Event& event) override;
  void OnFrame(const FrameResult& result) override;

  // Any thread may call these two.
  void SetVisit(TrackId track, const Visit& visit);
  std::optional<TrackRecord> Find(TrackId track) const;

 private:
  struct Entry {
    TrackRecord record;
    double report_at_s = 0;
    bool ended = false;
    Decision latest{};
  };

  void Report(Entry& entry);
  void ForgetEnded(double time_s);

  const std::string source_;
  const std::optional<int> process_;
  const Reporter report_;
  mutable std::mutex mutex_;
  std::map<TrackId, Entry> entries_;
};

}  // namespace facetally
