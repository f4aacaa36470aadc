#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "media/input/source.h"
#include "pipeline/results.h"
#include "util/monitor.h"

namespace facetally {

// The seconds of a source that will be read, or 0 if that is not known.
inline double LengthOf(const SourceInfo& info, const TimeSpan& span) {
  const double end_s = info.duration_s > 0 ? std::min(info.duration_s, span.end_s) : span.end_s;
  return std::isfinite(end_s) ? std::max(0.0, end_s - span.start_s) : 0;
}

// Reports a pipeline's progress in seconds of its source.
class ProgressSink : public Sink {
 public:
  ProgressSink(const SourceInfo& info, const TimeSpan& span, Progress progress)
      : start_s_(span.start_s), length_s_(LengthOf(info, span)), progress_(std::move(progress)) {}

  void OnFrame(const FrameResult& result) override {
    progress_(result.frame.moment.time_s - start_s_, length_s_);
  }

 private:
  double start_s_;
  double length_s_;
  Progress progress_;
};

}  // namespace facetally
