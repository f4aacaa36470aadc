#pragma once

#include <memory>
#include <string>

#include "config/home_options.h"
#include "core/frame.h"
#include "facetally/types.h"

namespace facetally {

using VisitId = std::int64_t;

// One person at one source, over however many tracks, or one picture of somebody.
struct Visit {
  VisitId id = 0;
  std::string source;
  PersonId person = 0;  // 0 for a stranger.
  std::string name{};
  ClockTime arrived{};
  ClockTime last_seen{};
  // As JPEG, at the arrival.
  std::shared_ptr<const std::string> face{};
  std::shared_ptr<const std::string> scene{};
  Liveness liveness = Liveness::kUnchecked;  // For a picture, `person` is whom it shows.
  // Of the face that was announced, to its best match.
  std::optional<double> distance{};
  double threshold = 0;

  bool is_picture() const { return liveness == Liveness::kPicture; }
  bool is_known() const { return person != 0 && !is_picture(); }
};

// From kDown on, their visit has nothing but a source. No filter can ask for a test.
enum class VisitEventKind : std::uint8_t {
  kArrived,
  kCorrected,
  kDeparted,
  kPicture,
  kDown,
  kUp,
  kTest
};

struct VisitEvent {
  VisitEventKind kind = VisitEventKind::kArrived;
  ClockTime at;
  Visit visit;
  // With a correction: the visit that the person had already. This one ends, with no departure.
  VisitId merged_into = 0;

  const char* name() const {
    return kind == VisitEventKind::kTest ? "test"
                                         : kVisitEventNames.at(static_cast<std::size_t>(kind));
  }
  bool is_of_source() const { return kind >= VisitEventKind::kDown; }
};

// docs/integrations.md lists the fields: add to them, never change them.
std::string VisitEventJson(const VisitEvent& event);

}  // namespace facetally
