#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/embedding.h"
#include "facetally/archive.h"
#include "facetally/types.h"

// What a gallery holds.
namespace facetally {

using OriginId = std::int64_t;
using SampleId = std::int64_t;
using RejectionId = std::int64_t;
using SightingId = std::int64_t;

// The label of the faces that were learnt from a track, and not given by the user.
inline constexpr const char* kLearntLabel = "learnt";

// Where some of a person's samples came from: a photo, a part of a clip, or a camera session.
struct Origin {
  std::string label;   // A file's absolute path, or a description.
  std::string sha256;  // Of the file; empty for a camera or a stream.
  double start_s = 0;
  double end_s = 0;  // Infinite for "to the end".
  // The gallery fills in the rest, but keeps a date that is given.
  OriginId id = 0;
  std::string enrolled_at{};
  std::int64_t samples = 0;

  bool learnt() const { return label == kLearntLabel && sha256.empty(); }
};

// One face.
struct Sample {
  double time_s = 0;
  float quality = 0;
  Embedding embedding;  // Empty if the gallery's pack finds no face in the crop.
  std::string jpeg{};   // The crop. Reading samples leaves it empty; ask for it by id.
  // The gallery fills in the rest.
  SampleId id = 0;
  OriginId origin = 0;
};

// A face that the user said is not this person.
struct Rejection {
  RejectionId id = 0;
  PersonId person = 0;
  Embedding embedding;  // Empty if the gallery's pack finds no face in the crop.
};

// The pack that made all the gallery's embeddings and models.
struct PackRecord {
  std::string name;
  std::string location;
  std::string identity;
};

// The mean of a trained person's embeddings.
struct MeanFace {
  PersonId person = 0;
  std::string name;
  Embedding embedding;
};

// All that it takes to name one person.
struct StoredModel {
  MeanFace mean;
  std::string_view delm;   // Valid only while it is being visited.
  float best_quality = 0;  // Of their samples.
  std::vector<Embedding> rejected{};
};

struct ModelVersion {
  PersonId person = 0;
  // Changes when anything in their StoredModel does. It is empty if the store cannot tell.
  std::string version;
};

// The column `corrected` holds this for a sighting that is also confirmed, and `pinned` for one
// that is also hidden.
inline constexpr std::int64_t kBothFlags = 2;

// A track at a camera or in an indexed file. People are held by id alone, so a name lives only in
// the gallery.
struct Sighting {
  struct Candidate {
    PersonId person = 0;  // 0 for none.
    double distance = 0;
  };

  std::string label;  // Tells tracks apart, and is the origin of what is enrolled from this one.
  std::string source;
  double at_s = 0;    // When it began: seconds since 1970,
  double time_s = 0;  // and of the source.
  double length_s = 0;
  PersonId person = 0;  // 0 for an unknown face.
  std::int64_t votes = 0;
  std::int64_t samples = 0;
  double threshold = 0;
  Candidate nearest;
  Candidate runner_up;
  Embedding centre;          // The mean of its faces. The Index keeps that of a file's track.
  SightingId group = 0;      // Shared by the sightings of one unknown person; 0 for none.
  bool corrected = false;    // `person` is the user's word, not the vote's.
  FileId file = 0;           // 0 at a camera.
  double best_s = 0;         // A moment that shows it, in seconds of the source,
  cv::Rect box{};            // and where.
  GroupId former_group = 0;  // While it has a name: the group to which it returns without one.
  bool pinned = false;       // That group, or `group`, is the user's word.
  // A camera's vote named `nearest`, but the threshold that was last asked for is stricter.
  bool withheld = false;
  bool confirmed = false;  // It is `corrected` by itself, and not as one of a group.
  bool hidden = false;     // It is `pinned` in a group that the user does not want to see.
  std::string
      pack{};  // The identity of the one that made its embeddings; empty if it is not known.
  // The store fills in the rest.
  SightingId id = 0;
  std::int64_t group_size = 0;
  std::int64_t visit = 0;  // 0 if it is part of none.

  bool IsOf(const std::string& identity) const { return pack.empty() || pack == identity; }
};

// One of the faces that decide a sighting's name.
struct SightingFace {
  Embedding embedding;
  float quality = 1;
  float weight = 1;
  bool good_look = true;
};

struct SightingFilter {
  std::optional<PersonId> person{};  // 0 for the unknown.
  std::optional<SightingId> group{};
  std::optional<SightingId> before{};
  bool latest_of_groups = false;
  std::int64_t limit = -1;   // None.
  bool hidden = false;       // Those that are otherwise left out, and no others.
  bool indexed_too = false;  // The tracks of indexed files, besides those of cameras.
  std::optional<std::int64_t> visit{};
  std::optional<std::string> source{};
  std::optional<TimeSpan> began{};  // In seconds since 1970.
  bool folded = false;  // Only one of each visit: its longest that has a name, or else its longest.
  bool in_visits = false;  // None that is part of no visit.
  bool oldest_first = false;
};

}  // namespace facetally
