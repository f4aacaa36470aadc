#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "facetally/archive.h"
#include "facetally/cluster.h"
#include "facetally/export.h"
#include "facetally/redaction.h"
#include "facetally/video.h"

namespace facetally {

// The contents of a photo's file, such as a JPEG's. They are not copied.
struct Encoded {
  std::string_view bytes;
};

// A photo, a clip, a folder, a camera or a stream by its name, an 8-bit BGR picture, or a photo's
// contents.
struct Input {
  Input(const char* name) : source(name) {}
  Input(std::string name) : source(std::move(name)) {}
  Input(cv::Mat bgr) : image(std::move(bgr)) {}
  Input(Encoded photo) : encoded(photo) {}

  std::string source;
  std::optional<cv::Mat> image;
  std::optional<Encoded> encoded;
};

// A photo's pixels in BGR, upright, as the boxes of its faces refer to them. Throws for a clip.
FACETALLY_API cv::Mat ReadPicture(const Input& photo);

// Until a network has run. Its threads would be missing in the child, where calls would hang.
FACETALLY_API bool MayFork();

// One side of a comparison: an Input, a face that was found before, or an embedding.
struct Comparable {
  template <std::convertible_to<Input> Source>
  Comparable(const Source& source) : input(source) {}
  Comparable(const Face& face) : embedding(face.embedding), quality(face.quality) {}
  Comparable(std::vector<float> values, float of_quality = 1)
      : embedding(std::move(values)), quality(of_quality) {}

  std::optional<Input> input;
  std::vector<float> embedding;
  float quality = 1;
};

// What one of many inputs gave.
struct Identified {
  std::string file;  // Empty for a picture in memory, and for a folder that could not be used.
  std::vector<Face> faces;
  std::optional<Error> error;
};

struct EnrollOptions {
  TimeSpan span{};            // The part of each clip to use.
  std::optional<int> face{};  // Which of several people, from 1; otherwise the one who dominates.
  int rotation = 0;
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
// nothing. The models are loaded, and downloaded if need be, by the first call that needs them. A
// rotation is 0, 90, 180 or 270 degrees clockwise.
class FACETALLY_API Engine {
 public:
  // A gallery that does not exist is created by the first enrollment. The gallery ":memory:"
  // stores nothing, and dies with the engine.
  explicit Engine(const EngineOptions& options = {});

  // Throws if nothing can be used, and warns of each input that gives nothing.
  Enrollment Enroll(const std::string& name, const std::vector<Input>& inputs,
                    const EnrollOptions& options = {}, const std::stop_token& stop = {});

  // A photo's faces, the largest first, or a clip's tracks, the longest first.
  std::vector<Face> Identify(const Input& input, const TimeSpan& span = {},
                             const std::stop_token& stop = {}, int rotation = 0);
  // The same for many, on all threads. The answers are in order, with a folder's files in its
  // place, but a folder that cannot be used comes first. An input that fails stops no other.
  std::vector<Identified> IdentifyMany(const std::vector<Input>& inputs,
                                       const std::stop_token& stop = {}, int rotation = 0);

  // The distance between two faces: 0 for the same face, and about 1 for unrelated ones. A photo or
  // a clip stands for its most prominent face.
  double Compare(const Comparable& first, const Comparable& second,
                 const std::stop_token& stop = {});

  // With `paced`, a file is treated as a camera.
  FrameStream Run(const std::string& source, bool paced = false, const std::stop_token& stop = {},
                  int rotation = 0);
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
