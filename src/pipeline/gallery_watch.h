#pragma once

#include <functional>
#include <mutex>
#include <thread>

#include "pipeline/gallery_pack.h"

namespace facetally {

// Keeps a recogniser in step with a gallery file that others change, create, replace or delete.
// It looks twice a second, on a thread and a connection of its own.
class GalleryWatch {
 public:
  using Loader = std::function<std::shared_ptr<const Recogniser>(const Gallery&)>;
  using Complaint = std::function<void(const std::string&)>;

  // Throws if the first load fails. After a later failure it complains once and names nobody,
  // since the old models could name someone who has been removed.
  GalleryWatch(const std::filesystem::path& file, Loader load, Complaint complain);

  const RecogniserSlot& recogniser() const { return slot_; }

  // Looks now. Any thread may call it.
  void Refresh();

 private:
  const Loader load_;
  const Complaint complain_;
  std::mutex mutex_;
  Gallery gallery_;
  std::optional<std::int64_t> version_;  // Of what is loaded.
  bool failing_ = false;
  RecogniserSlot slot_;
  std::jthread thread_;
};

}  // namespace facetally
