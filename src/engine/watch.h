#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "engine/substream.h"
#include "home/visits.h"
#include "pipeline/source_observer.h"
#include "render/picture_sink.h"
#include "util/line_writer.h"
#include "workspace/workspace.h"

namespace facetally {

struct WatchRequest {
  std::vector<std::string> sources;  // See ChooseSources.
  bool paced = false;                // Treat files as cameras.
  bool unhurried = false;            // Play files no faster than their own speed.
  std::string output{};              // The recordings; see RecordingPaths.
  std::string events{};              // JSON Lines. For all three, "-" is standard output.
  std::string frames{};
  Display display{};
  int rotation = 0;      // Clockwise, in degrees.
  bool marks = true;     // Boxes and names, in the recordings and the display.
  std::string visits{};  // JSON Lines, written under FollowVisits.
};

// Names the people in several sources. Those that are live, shown or served run side by side, and
// plain files a few at a time. One that fails does not end the others.
class Watch {
 public:
  // Checks the request, and every source but the streams, which may be late. No output is created
  // until a source has opened.
  Watch(Workspace& workspace, WatchRequest request, const std::stop_token& stop);

  // As they may be shown; each stream's is distinct.
  std::vector<std::string> names() const;
  // The length of a file in seconds; 0 if it is not known.
  double length_s(std::size_t source) const { return jobs_.at(source).length_s; }

  // Whether any is a camera, a stream, or a file that is treated as one.
  bool has_live_source() const;
  const SourceConfig& config(std::size_t source) const { return jobs_.at(source).config; }
  // Before Run.
  void Observe(std::size_t source, SourceObserver& observer);
  // Also before Run, which the result must outlast.
  std::unique_ptr<Visits> FollowVisits();

  // Loads the models, and runs until every source has ended. Returns whether none failed. What is
  // made of files replaces an earlier output only if they were read to the end.
  // `meanwhile` runs on the calling thread; if it throws, the sources are stopped first.
  bool Run(const Monitor& monitor, const std::function<void()>& meanwhile = nullptr);

  // Any thread may call these two.
  bool finished() const;
  void Stop() { stop_.request_stop(); }

 private:
  struct Job {
    SourceConfig config;
    std::string name;
    std::string recording;
    std::vector<SourceObserver*> observers;
    std::unique_ptr<Substream> substream;
    std::unique_ptr<Source> source;
    double length_s = 0;
    bool queued = false;  // It waits for its turn.
    std::atomic<bool> finished = false;
    bool failed = false;
  };

  std::string DistinctName(const std::string& source) const;
  void Add(const SourceConfig& config, const std::string& recording);
  void Open(Job& job) const;
  std::shared_ptr<LineWriter> OpenLines(const std::string& file) const;
  void OpenOutputs();
  void CommitLines();
  void WarnOfKept(const std::string& file) const;
  void WarnOfMissed(const std::string& file, const Job& job, std::int64_t frames) const;
  SourceOutcome RunSource(Job& job, const FaceModels& models, const RecogniserSlot& recogniser);
  void Work(Job& job, const FaceModels& models, const RecogniserSlot& recogniser);

  Workspace& workspace_;
  const WatchRequest request_;
  std::stop_source stop_;
  std::stop_callback<std::function<void()>> stop_with_caller_;
  std::deque<Job> jobs_;
  std::mutex outputs_mutex_;
  std::shared_ptr<LineWriter> events_;
  std::shared_ptr<LineWriter> frames_;
  std::shared_ptr<LineWriter> visits_;
};

}  // namespace facetally
