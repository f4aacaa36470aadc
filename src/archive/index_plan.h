#pragma once

#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "archive/read_tracks.h"
#include "workspace/workspace.h"

namespace facetally {

// A photo, a clip, or a part of a long one.
struct FilePart {
  std::string path;
  std::string fingerprint;
  TimeSpan span;
  double bytes = 0;  // They foretell its time better than a count does.
};

// Its tracks, or why it has none.
using PartResult = std::variant<FileTracks, Error>;

PartResult ReadPart(const FilePart& part, MediaReader reader, const Progress& progress);

// What one call has to index, and the storing of it, wherever the parts are read. One thread at a
// time.
class IndexPlan {
 public:
  using OnFailure = std::function<void(const Error&)>;

  // Finds the clips and photos in those files and folders that the index does not know yet.
  // `on_failure` hears of each that cannot be read, now or later.
  IndexPlan(Workspace& workspace, const std::vector<std::string>& paths, const Monitor& monitor,
            OnFailure on_failure);

  const Config& config() const { return workspace_.config(); }
  const FaceModels& models() const { return models_; }
  const std::vector<FilePart>& parts() const { return parts_; }

  // In any order; only a part's first result counts. Each file is stored whole, and in its turn, so
  // that the index does not depend on who was quickest.
  void Deliver(std::size_t part, PartResult result);
  // Names and groups the new tracks. Throws if a part has had no result.
  IndexReport Finish();

 private:
  // One content, with the paths at which it was just found.
  struct Content {
    std::string fingerprint;
    std::vector<FilePath> paths;
    std::size_t parts = 0;
  };

  void Fail(const Error& error);
  bool IsCurrent(const StoredFile& file) const;
  bool HasRightTimes(const StoredFile& file, const std::string& path,
                     std::vector<IndexedFile>& probed) const;
  void StoreProbed(std::vector<IndexedFile>& probed) const;
  void FindChanged(const std::vector<Media>& files, const Progress& progress);
  void DropKnown();
  void DropCopiesInBins(const std::vector<std::string>& folders) const;
  void Split(const Progress& progress);
  void Conclude(const Content& content);
  void Store(const Content& content, FileTracks& found);

  Workspace& workspace_;
  const OnFailure on_failure_;
  const FaceModels& models_;
  std::vector<Content> contents_;
  std::vector<FilePart> parts_;
  std::map<std::size_t, PartResult> results_;
  std::size_t next_content_ = 0;
  std::size_t next_part_ = 0;  // That content's first.
  IndexReport report_;
};

}  // namespace facetally
