#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>

#include "pipeline/results.h"

namespace facetally {

// Says who appears and when, in words. Faces that are never decided go unmentioned.
class Narrator : public Sink {
 public:
  // Each line starts with `prefix`.
  Narrator(std::string prefix, std::function<void(const std::string&)> say)
      : prefix_(std::move(prefix)), say_(std::move(say)) {}

  void OnEvent(const Event& event) override;

 private:
  void Say(const Event& event, double time_s, const std::string& what) const;

  std::string prefix_;
  std::function<void(const std::string&)> say_;
  std::map<TrackId, std::string> called_;  // What each track was last called.
};

}  // namespace facetally
