#pragma once

#include <cstdint>
#include <memory>
#include <opencv2/core.hpp>
#include <optional>
#include <string>
#include <vector>

#include "facetally/types.h"

// What an index of clips and photos is asked, and what it answers.
namespace facetally {

using FileId = std::int64_t;
using GroupId = std::int64_t;

// An indexed clip or photo. One day of a camera's sightings stands as a clip that begins at
// midnight, with an id of 0 and the camera's name for a path.
struct IndexedFile {
  FileId id = 0;
  std::string path{};
  double at_s = 0;      // When it was recorded, in seconds since 1970.
  double length_s = 0;  // 0 for a photo.
  double fps = 0;       // Nominal; 0 for a photo.
  cv::Size size{};      // Upright.
  // Of its first frame, as 14:09:42:00, or 14:09:42;00 if it drops frames. Empty if it has none.
  std::string timecode{};
  int sound_channels = 0;  // Of its main sound track.

  bool is_camera() const { return id == 0; }
  bool is_photo() const { return !is_camera() && fps == 0; }
};

struct IndexReport {
  std::int64_t indexed = 0;  // Files that were read,
  std::int64_t known = 0;    // that had been before,
  std::int64_t failed = 0;   // and that could not be.
  std::int64_t tracks = 0;   // In those that were read.
};

// The tracks of one person who has no name yet.
struct Group {
  GroupId id = 0;
  double seconds = 0;
  std::int64_t files = 0;
  std::int64_t tracks = 0;
};

// Whom to find: give one of the first three, or none for everyone who has a name.
struct Query {
  std::vector<std::string> names{};  // Several are found where they are in view together.
  std::optional<GroupId> group{};
  std::string like{};    // A photo or a clip.
  std::string within{};  // Only in this file or folder, or at this camera.
  bool any = false;      // Several names are found where any of them is in view.
  // The first and the last day, as 2026-12-31 in local time, or exact times in ISO 8601.
  std::string since{};
  std::string until{};
  double handles_s = 0;  // Added before and after each stretch, as far as its file goes.
};

// A part of a file in which somebody stays in view.
struct Stretch {
  std::shared_ptr<const IndexedFile> file;
  double start_s = 0;
  double end_s = 0;
  std::vector<std::string> names{};  // Empty for somebody without a name.
  double time_s = 0;                 // A good look at the first of them,
  cv::Rect box{};                    // and where; empty if that was not kept.
  std::int64_t sighting = 0;         // The track that this is from.
};

// Who was in one file, or in all those of one day.
struct Period {
  // A moment of a file.
  struct Moment {
    std::shared_ptr<const IndexedFile> file;
    double time_s = 0;
  };
  struct Presence {
    std::string name;
    double seconds = 0;
    Moment first;
    Moment last;
  };

  std::string file{};              // Empty in a report by day.
  std::string day{};               // As 2026-12-31, in local time.
  std::vector<Presence> people{};  // The longest seen first.
  std::vector<std::string> absent{};
};

}  // namespace facetally
