#pragma once

#include <cstdint>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "facetally/archive.h"
#include "facetally/cluster.h"
#include "facetally/export.h"
#include "facetally/redaction.h"
#include "facetally/video.h"

namespace facetally {

// A photo, a clip, a folder, a camera or a stream by its name, or an 8-bit BGR picture.
struct Input {
  Input(const char* name) : source(name) {}
  Input(std::string name) : source(std::move(name)) {}
  Input(cv::Mat bgr) : image(std::move(bgr)) {}

  std::string source;
  std::optional<cv::Mat> image;
};

struct EnrollOptions {
  TimeSpan span{};            // The part of each clip to use.
  std::optional<int> face{};  // Which of several people, from 1; otherwise the one who dominates.
};

struct Enrollment {
  Person person;
  std::int64_t added = 0;  // Samples. What is enrolled already adds none.
};

// They mean what the flags of `facetally train` do.
struct TrainOptions {
  std::optional<std::string> method{};
  bool tune = false;
  bool reset = false;
  std::string strangers{};
  std::optional<double> false_accept{};
};

// A gallery with its models. Any number of threads may use one, and copies are the same engine.
// Failures throw Error. A call that is stopped through its token throws kInterrupted, and changes
// nothing. The models are loaded, and downloaded if need be, by the first call that needs them.
class FACETALLY_API Engine {
 public:
  // A gallery that does not exist is created by the first enrollment.
  explicit Engine(const EngineOptions& options = {});

  // Throws if nothing can be used, and warns of each input that gives nothing.
  Enrollment Enroll(const std::string& name, const std::vector<Input>& inputs,
                    const EnrollOptions& options = {}, const std::stop_token& stop = {});

  // A photo's faces, the largest first, or a clip's tracks, the longest first.
  std::vector<Face> Identify(const Input& input, const TimeSpan& span = {},
                             const std::stop_token& stop = {});

  // The distance between the most prominent faces of two photos or clips: 0 for the same face, and
  // about 1 for unrelated ones.
  double Compare(const Input& first, const Input& second, const std::stop_token& stop = {});

  // With `paced`, a file is treated as a camera.
  FrameStream Run(const std::string& source, bool paced = false, const std::stop_token& stop = {});
  Tracker MakeTracker(const std::stop_token& stop = {});

  std::vector<Person> People() const;
  Person Rename(const std::string& name, const std::string& new_name);
  Person Merge(const std::string& name, const std::string& into);
  // With a `source`, only what was enrolled from that.
  Removal Remove(const std::string& name, const std::optional<std::string>& source = std::nullopt,
                 const std::stop_token& stop = {});

  // Refits the gallery with this engine's pack, and returns the threshold.
  double Train(const TrainOptions& options = {}, const std::stop_token& stop = {});

  // Rejected faces and sightings are of passers-by, and are left out unless they are asked for.
  void Export(const std::string& file, bool with_rejections = false,
              bool with_sightings = false) const;
  // Returns the number of samples that were new. A database always takes the file's sightings.
  std::int64_t Import(const std::string& file, bool with_sightings = false);

  // Archives; docs/archives.md explains them. Index warns of each file that cannot be read, and
  // keeps the files that it finished before a stop.
  IndexReport Index(const std::vector<std::string>& paths, const std::stop_token& stop = {});
  // The same work as tasks for other machines.
  IndexJob PlanIndex(const std::vector<std::string>& paths, const std::stop_token& stop = {});
  std::int64_t Forget(const std::vector<std::string>& paths);
  std::vector<IndexedFile> Files() const;
  std::vector<Group> Groups();
  Enrollment EnrollGroup(const std::string& name, GroupId group);
  void MergeGroups(GroupId group, GroupId into);
  GroupId SplitGroup(GroupId group, const std::vector<std::int64_t>& sightings);
  std::vector<Stretch> Find(const Query& query, const std::stop_token& stop = {});
  // Writes what Find gives as `facetally find --format` does, or for "mp4" as one video. Returns
  // the files written.
  std::vector<std::string> ExportStretches(const Query& query, const std::string& format,
                                           const std::string& output,
                                           const std::stop_token& stop = {});
  std::vector<Period> Report(bool by_day = false, const std::string& within = "");
  // With no `output`, it only writes the options' plan.
  RedactReport Redact(const std::string& input, const std::string& output,
                      const RedactOptions& options = {}, const std::stop_token& stop = {});

  // Stops what is running. Every later call, also of its trackers and streams, throws kClosed.
  void Close();

 private:
  std::shared_ptr<class EngineState> state_;
};

}  // namespace facetally
