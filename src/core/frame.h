#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/picture.h"
#include "util/time.h"

namespace facetally {

// A place in a source.
struct Moment {
  std::int64_t frame = 0;       // From 0. A live source's dropped frames leave gaps.
  double time_s = 0;            // Never goes back.
  std::optional<ClockTime> at;  // When a live source delivered it.
};

// A packet of a source's sound or subtitles, as it was encoded. Only src/media looks inside.
struct Sound {
  double time_s = 0;
  std::shared_ptr<const struct SoundPacket> packet;
};

struct Frame {
  Moment moment;
  Picture picture;
  std::vector<Sound> sound{};  // What came since the frame before, if it was asked for.
  // These two are for a stream on standby, which is not decoded while nothing happens.
  bool repeated = false;  // The picture is that of the frame before, and so no new evidence.
  double late_s = 0;      // How long it was held back.

  // In place of frames, while a live source sends none.
  bool is_gap() const { return picture.size().empty(); }
};

}  // namespace facetally
