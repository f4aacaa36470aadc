#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "config/config.h"
#include "pipeline/files/batch.h"
#include "recognition/comparison.h"
#include "store/gallery.h"

// Enrollment has two steps. Planning, here, does the slow work and touches nothing; saving is one
// transaction.
namespace facetally {

struct PlanRequest {
  std::string name;
  std::vector<Media> sources;
  // What the gallery has of this person already.
  std::vector<Origin> known_origins{};
  std::vector<Embedding> known_embeddings{};
  std::optional<int> face{};  // Which of several people, from 1; otherwise the dominant one.
  // Another program sends them again and again. Turned or blurred faces are then taken too, if the
  // network can read them, and no rejection of the user's is undone.
  bool by_program = false;
};

PlanRequest MakePlanRequest(const Gallery& gallery, const std::string& name,
                            std::vector<Media> sources);

// Whether `origin` is a part of the same file as `known`, and lies within it.
inline bool Includes(const Origin& known, const Origin& origin) {
  return !origin.sha256.empty() && known.sha256 == origin.sha256 &&
         known.start_s <= origin.start_s && known.end_s >= origin.end_s;
}

// Whether two sets of faces, which the user says are one person's, seem not to be.
bool LookUnlike(std::span<const Embedding> some, std::span<const Embedding> others,
                const Comparison& comparison);

// What becomes of one source.
struct SourcePlan {
  std::string source;  // As it may be shown.
  Origin origin;
  std::vector<Sample> samples;         // To be stored.
  std::map<std::string, int> skipped;  // Faces, by reason.
  int other_people = 0;
  bool already_enrolled = false;
  std::string unusable;          // Why it has no face of this person's, if it has none.
  std::optional<Error> failure;  // Why it could not be read.
};

struct EnrollmentPlan {
  std::string name;
  std::vector<SourcePlan> sources{};
  std::optional<Error> refusal{};  // Why nothing is taken.
  std::vector<Warning> warnings{};

  // If it was refused for showing several people: a JPEG of each, by their number. It is empty for
  // one without a usable face.
  std::vector<std::string> choices{};
  bool by_program = false;  // As in its request.

  std::vector<Embedding> NewEmbeddings() const;
  // Warns if those do not look like the person's earlier ones.
  void WarnIfUnlike(std::span<const Embedding> earlier, const Comparison& comparison);
};

// Reads the sources, picks the person, and picks their good, varied faces.
EnrollmentPlan PlanEnrollment(const PlanRequest& request, const MediaReader& reader,
                              const EnrollLimits& limits, const Progress& progress);

}  // namespace facetally
