#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "pipeline/results.h"

namespace facetally {

// Adds up who was seen and for how long, for the summary at the end.
class Attendance : public Sink {
 public:
  void OnEvent(const Event& event) override;

  // "Ada (12.0 s), Grace (3.5 s) and 1 unknown face", or "nobody".
  std::string Describe() const;

 private:
  std::map<std::string, double> seconds_by_name_;
  std::int64_t unknown_ = 0;
  std::int64_t undecided_ = 0;
};

}  // namespace facetally
