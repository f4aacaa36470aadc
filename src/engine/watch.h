#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <map>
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
  int rotation = 0;         // Clockwise, in degrees.
  bool marks = true;        // Boxes and names, in the recordings and the display.
  std::string visits{};     // JSON Lines, written under FollowVisits.
  bool open_ended = false;  // Cameras may be started later, so it needs no source at first.
  bool of_config = true;    // No sources means the config's.
};

struct WatchedSource {
  std::size_t index = 0;  // From 0. A camera that is started again keeps its own.
  std::string name;       // As it may be shown; each stream's is distinct.
  SourceConfig config;
  double length_s = 0;  // Of a file, if it is known.
};

// Names the people in several sources. Those that are live, shown or served run side by side, and
// plain files a few at a time. One that fails does not end the others.
class Watch {
 public:
  // Checks the request, and every source but the streams, which may be late. No output is created
  // until a source has opened.
  Watch(Workspace& workspace, WatchRequest request, const std::stop_token& stop);

  // These three are about the sources of the request.
  std::size_t size() const { return jobs_.size(); }
  bool Has(const std::string& name) const;
  // Whether any is a camera, a stream, or a file that is treated as one.
  bool has_live_source() const;

  // Before Run and Start. Each source gets an observer of its own, now or when it is started.
  using MakeObserver = std::function<std::shared_ptr<SourceObserver>(const WatchedSource&)>;
  void Observe(MakeObserver make);
  // Also before Run, which the result must outlast.
  std::unique_ptr<Visits> FollowVisits();

  // Loads the models, and runs until it has finished. Returns whether none of the request's
  // sources failed. What is made of files replaces an earlier output only if they were read to the
  // end. `meanwhile` runs on the calling thread; if it throws, the sources are stopped first.
  bool Run(const Monitor& monitor, const std::function<void()>& meanwhile = nullptr);

  // Any thread may call the rest, but only one at a time the first four.
  // Runs a named camera beside the others, in place of the one that was started under that name.
  // Whoever starts one must Remove or End it while its observers are still there.
  void Start(const SourceConfig& camera);
  void Remove(const std::string& name);
  void EndStarted();
  bool HasEnded(const std::string& name) const;  // Of those.

  // Whether it was stopped, or had only the request's sources, and those have ended.
  bool finished() const;
  void Stop() { stop_.request_stop(); }

 private:
  struct Job : WatchedSource {
    std::string recording;
    std::vector<std::shared_ptr<SourceObserver>> observers;
    std::unique_ptr<Substream> substream;
    std::unique_ptr<Source> source;
    double length_s = 0;
    bool queued = false;  // It waits for its turn.
    std::atomic<bool> finished = false;
    bool failed = false;
    std::stop_token stop;
    std::jthread thread;  // Of one that was started.
  };

  std::string DistinctName(const std::string& source) const;
  void Add(const SourceConfig& config, const std::string& recording);
  void Open(Job& job) const;
  std::shared_ptr<LineWriter> OpenLines(const std::string& file) const;
  void OpenOutputs();
  void CommitLines();
  void WarnOfKept(const std::string& file) const;
  void WarnOfMissed(const std::string& file, const Job& job, std::int64_t frames) const;
  SourceOutcome RunSource(Job& job);
  void Work(Job& job, const std::function<void()>& prepare = nullptr);

  Workspace& workspace_;
  const WatchRequest request_;
  std::stop_source stop_;
  std::stop_callback<std::function<void()>> stop_with_caller_;
  std::deque<Job> jobs_;
  std::vector<MakeObserver> observers_;
  std::vector<std::string> titles_;  // Of every source so far, which name the recordings.
  std::atomic<std::size_t> next_index_ = 0;
  std::mutex outputs_mutex_;
  std::shared_ptr<LineWriter> events_;
  std::shared_ptr<LineWriter> frames_;
  std::shared_ptr<LineWriter> visits_;
  std::map<std::string, std::unique_ptr<Job>> started_;
};

}  // namespace facetally
