#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>

#include "redact/plan.h"
#include "workspace/workspace.h"

namespace facetally {

// Looks for the faces in a clip or a photo, and decides which are covered.
// A plan that nobody will read needs `names` only for people who are kept or hidden.
Plan MakePlan(Workspace& workspace, const std::string& input, const RedactOptions& options,
              bool names, const Monitor& monitor);

struct Found;

// For an editor. It remembers what it found in the last few clips, so that a plan with other people
// to keep or hide takes a moment. Any thread may use it.
class RecentLooks {
 public:
  Plan MakePlan(Workspace& workspace, const std::string& input, const RedactOptions& options,
                const Monitor& monitor);
  void Clear();

 private:
  std::mutex mutex_;
  std::deque<std::shared_ptr<const Found>> looks_;  // The latest first.
};

}  // namespace facetally
