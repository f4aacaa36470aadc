#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "cli/narrator.h"
#include "engine/watch.h"

namespace facetally::cli {

// Tells the terminal of one source of `run`: its outages, its summary and, with a narrator, who
// appears and when.
class SourceReport : public SourceObserver {
 public:
  // `on_progress` is called after every frame.
  SourceReport(std::string name, double length_s, std::optional<Narrator> narrator,
               std::function<void()> on_progress)
      : name_(std::move(name)),
        narrator_(std::move(narrator)),
        on_progress_(std::move(on_progress)),
        length_s_(length_s) {}

  void OnOpened(const Source& source) override { length_s_ = source.info().duration_s; }
  void OnEvent(const Event& event) override;
  void OnFrame(const FrameResult& result) override;
  void OnOutage(const std::optional<Error>& trouble) override;
  void OnEnded(const SourceOutcome& outcome) override;

  // Any thread may call these two. The length is 0 if it is not known.
  double done_s() const { return done_s_; }
  double length_s() const { return length_s_; }

 private:
  // "Ada (12.0 s), Grace (3.5 s) and 1 unknown face", or "nobody".
  std::string WhoWasSeen() const;

  const std::string name_;
  std::optional<Narrator> narrator_;
  const std::function<void()> on_progress_;
  std::map<std::string, double> seconds_by_name_;
  std::int64_t unknown_ = 0;
  std::int64_t undecided_ = 0;
  std::int64_t pictures_ = 0;
  std::atomic<double> done_s_ = 0;
  std::atomic<double> length_s_;
};

}  // namespace facetally::cli
