#pragma once

#include <map>
#include <vector>

#include "pipeline/results.h"
#include "workspace/workspace.h"

namespace facetally {

// Adds new views of the people who are named in one source to the gallery, as their tracks end. A
// gallery that cannot be written costs a warning, and does not end the run.
class Learner : public Sink {
 public:
  explicit Learner(Workspace& workspace) : workspace_(workspace) {}

  void OnEvent(const Event& event) override;
  void OnFrame(const FrameResult& result) override;

  // How many views it has added.
  std::int64_t learnt() const { return learnt_; }

 private:
  void Learn(const Decision& decision, const std::vector<FaceResult>& faces);

  Workspace& workspace_;
  std::map<TrackId, std::vector<FaceResult>> faces_;
  std::int64_t learnt_ = 0;
  bool warned_ = false;
};

}  // namespace facetally
