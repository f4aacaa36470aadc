#include "render/label_layout.h"

namespace facetally {
namespace {

constexpr int kSlots = 12;
constexpr double kFaceCost = 0.02;  // Of covering a pixel of a face, against one of a label.

// Centred on the box; it slides to stay inside the frame.
cv::Rect AreaOf(const LabelPlace& label, int slot, cv::Size frame) {
  const auto [width, height] = label.size;
  const int lines = slot / 2;
  const int top =
      slot % 2 == 0 ? label.box.br().y + lines * height : label.box.y - (lines + 1) * height;
  const int left = label.box.x + (label.box.width - width) / 2;
  return {std::max(0, std::min(left, frame.width - width)),
          std::max(0, std::min(top, frame.height - height)), width, height};
}

}  // namespace

void LayOutLabels(std::span<LabelPlace> labels, cv::Size frame) {
  for (LabelPlace& label : labels) {
    const auto cost = [&](int slot) {
      const cv::Rect area = AreaOf(label, slot, frame);
      double covered = 0;
      for (const LabelPlace& other : labels) {
        if (&other == &label) continue;
        covered += (area & other.area).area() + kFaceCost * (area & other.box).area();
      }
      // Being near its own face is worth covering a corner of another.
      const int lines = slot / 2;
      return covered + kFaceCost * area.area() * (0.3 * lines + (slot == label.slot ? 0 : 0.1));
    };
    int best = 0;
    for (int slot = 1; slot < kSlots; ++slot) best = cost(slot) < cost(best) ? slot : best;
    label.slot = best;
    label.area = AreaOf(label, best, frame);
  }
}

}  // namespace facetally
