#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gallery/enroll/plan.h"
#include "workspace/workspace.h"

namespace facetally {

// How clips are read for one request.
struct ClipOptions {
  TimeSpan span{};
  bool self_contained = false;  // Refuse playlists, as for a file that somebody else sent.
  int rotation = 0;             // Clockwise, in degrees. It applies to photos too.

  // The workspace's reader with these options. It hides no faces, since it shows none.
  MediaReader ReaderOf(Workspace& workspace, const Monitor& monitor) const;
};

struct EnrollRequest {
  std::string name;
  std::vector<Media> sources;  // A folder stands for what is in it.
  std::optional<int> face{};   // Which of several people, from 1.
  ClipOptions clips{};
  bool by_program = false;  // As in PlanRequest.
};

struct EnrollReport {
  std::vector<EnrollmentPlan> plans;     // One a person. Those without a refusal are stored.
  std::vector<Error> problems;           // Folders that gave nothing.
  std::vector<std::string> other_files;  // In folders, and neither photos nor clips.
};

// These two do what they can, and report the rest. A gallery that gains nothing is not written.
EnrollReport Enroll(Workspace& workspace, const EnrollRequest& request, const Monitor& monitor);
// Everyone in `folder`/<person>/ or, if it has no folders, in `folder`/<person>.jpg and the like.
EnrollReport EnrollFolder(Workspace& workspace, const std::string& folder, const ClipOptions& clips,
                          const Monitor& monitor);

// What both come down to: it plans each request, and stores them all as one change.
std::vector<EnrollmentPlan> EnrollAll(Workspace& workspace,
                                      const std::vector<PlanRequest>& requests,
                                      const ClipOptions& clips, const Monitor& monitor);

// A person after an enrollment.
struct Enrolled {
  Person person;
  std::int64_t added = 0;
  std::vector<Warning> warnings;
};

// The refusal of sources with several people, and their EnrollmentPlan::choices.
class SeveralFaces : public Error {
 public:
  SeveralFaces(const Error& refusal, std::vector<std::string> choices)
      : Error(refusal), choices_(std::make_shared<std::vector<std::string>>(std::move(choices))) {}

  const std::vector<std::string>& choices() const { return *choices_; }

 private:
  std::shared_ptr<const std::vector<std::string>> choices_;
};

// Enroll for callers that want one answer: it throws a refusal, and warns of each source that gave
// nothing.
Enrolled EnrollOrThrow(Workspace& workspace, const EnrollRequest& request, const Monitor& monitor);

// EnrollFolder into a gallery in memory, for tests of accuracy and speed. It warns of people who
// were refused, and throws if a file cannot be read or nobody could be enrolled.
Gallery EnrollInMemory(Workspace& workspace, const FaceModels& models, const std::string& folder,
                       const Monitor& monitor);

}  // namespace facetally
