#pragma once

#include <optional>
#include <string>

#include "pipeline/pipeline.h"

namespace facetally {

// How a source ended.
struct SourceOutcome {
  std::optional<Error> failure;
  // The rest is set if it ran and did not fail.
  std::optional<PipelineSummary> summary;
  std::optional<std::int64_t> dropped;  // By a live source.
  std::string recording;
  std::optional<std::string> damage;
  std::optional<std::int64_t> learnt;  // Views that were added, if learning is on.
};

// A sink that also hears what becomes of its source. These calls come from the source's threads.
class SourceObserver : public Sink {
 public:
  // Before the first frame. The source is there for as long as frames come.
  virtual void OnOpened(const Source& /*source*/) {}
  // With the reason when an outage begins, and with nothing when it ends.
  virtual void OnOutage(const std::optional<Error>& /*trouble*/) {}
  // Whether somebody is looking, so that the source may not go on standby.
  virtual bool IsWatched() const { return false; }
  virtual void OnEnded(const SourceOutcome& /*outcome*/) {}
  // After that, if the user has taken the source away for good.
  virtual void OnRemoved() {}
};

}  // namespace facetally
