#pragma once

#include <deque>
#include <string>
#include <vector>

#include "eval/labelled_sets.h"
#include "eval/open_set.h"
#include "workspace/workspace.h"

namespace facetally {

// EvaluateOpenSet on folders, each set with a gallery of its own in memory. Their trials are added
// up. With several sets a probe's folder is its set, and with one it is the folder within that.
class OpenSetRun {
 public:
  OpenSetRun(Workspace& workspace, const std::vector<LabelledSet>& sets, const Monitor& monitor);

  const Gallery& gallery() const { return gallery_; }  // The last set's.
  std::int64_t people() const { return people_; }
  const std::vector<OpenSetResult>& results() const { return results_; }

 private:
  std::vector<Probe> ReadProbes(Workspace& workspace, const LabelledSet& folders,
                                const Monitor& monitor) const;

  Gallery gallery_;
  std::int64_t people_ = 0;
  std::deque<std::vector<Probe>> probes_;  // The results point to these.
  std::vector<OpenSetResult> results_;
};

}  // namespace facetally
