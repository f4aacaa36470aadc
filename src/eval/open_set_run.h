#pragma once

#include <string>
#include <vector>

#include "eval/open_set.h"
#include "workspace/workspace.h"

namespace facetally {

struct OpenSetFolders {
  std::string enroll;  // These two are laid out as DIR/<person>/.
  std::string probe;
  std::string strangers;

  std::vector<std::string> Files() const;
};

// EvaluateOpenSet on folders, with a gallery in memory.
class OpenSetRun {
 public:
  OpenSetRun(Workspace& workspace, const OpenSetFolders& folders, const Monitor& monitor);

  const Gallery& gallery() const { return gallery_; }
  const std::vector<OpenSetResult>& results() const { return results_; }

 private:
  Gallery gallery_;
  std::vector<Probe> probes_;  // The results point to these.
  std::vector<OpenSetResult> results_;
};

}  // namespace facetally
