#include "render/overlay.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "redact/paint.h"
#include "render/label_layout.h"
#include "render/text_mask.h"

namespace facetally {
namespace {

constexpr int kMinFontPx = 12;
constexpr double kLinesPerFrame = 36;
// Such a picture is sharp across a phone, where its names are then 12 CSS pixels high.
constexpr int kMostSmallWidth = 800;
constexpr double kLinesPerSmallWidth = 30;

struct Style {
  cv::Scalar colour;
  cv::Scalar ink;
};

Style StyleOf(State state, bool picture = false) {
  if (picture) return {{255, 150, 225}, cv::Scalar::all(0)};
  if (state == State::kKnown) return {{130, 230, 80}, cv::Scalar::all(0)};
  if (state == State::kUnknown) return {{30, 165, 250}, cv::Scalar::all(0)};
  return {cv::Scalar::all(215), cv::Scalar::all(0)};
}

cv::Mat MakeLabel(const std::string& text, const Style& style, cv::Size frame, int font_px) {
  const int pad = font_px / 3;
  cv::Mat coverage;
  cv::copyMakeBorder(TextMask(text, font_px, frame.width - 2 * pad), coverage, 0, 0, pad, pad,
                     cv::BORDER_CONSTANT);
  cv::Mat_<cv::Vec3b> label(coverage.size());
  std::transform(coverage.begin<uchar>(), coverage.end<uchar>(), label.begin(), [&](uchar level) {
    const cv::Scalar mixed = style.colour + (style.ink - style.colour) * (level / 255.0);
    return cv::Vec3b(cv::Vec3d(mixed.val));
  });
  return label;
}

// Follows slowly through the detector's jitter, and at once through real movement.
cv::Rect2f Smoothed(const cv::Rect2f& shown, const cv::Rect2f& detected) {
  const float share = std::clamp(2.5F * (1 - Overlap(shown, detected)), 0.15F, 1.0F);
  return {shown.tl() + (detected.tl() - shown.tl()) * share,
          shown.br() + (detected.br() - shown.br()) * share};
}

void DrawCorners(cv::Mat& image, const cv::Rect& box, const cv::Scalar& colour, int thickness) {
  const int arm = std::min(box.width, box.height) / 4;
  for (const auto& [x, dx] : {std::pair(box.x, arm), std::pair(box.br().x, -arm)}) {
    for (const auto& [y, dy] : {std::pair(box.y, arm), std::pair(box.br().y, -arm)}) {
      cv::line(image, {x, y}, {x + dx, y}, colour, thickness);
      cv::line(image, {x, y}, {x, y + dy}, colour, thickness);
    }
  }
}

void DrawBox(cv::Mat& image, const cv::Rect& box, State state, bool picture, int font_px) {
  const int thickness = std::max(2, font_px / 8);
  // The colours are light, for dark footage, and a dark edge shows them on a white wall.
  for (const auto& [colour, width] : {std::pair(cv::Scalar::all(40), thickness + 2),
                                      {StyleOf(state, picture).colour, thickness}}) {
    state == State::kPending && !picture ? DrawCorners(image, box, colour, width)
                                         : cv::rectangle(image, box, colour, width);
  }
}

void DrawLabel(cv::Mat& image, cv::Point corner, const cv::Mat& label) {
  const cv::Rect place = cv::Rect(corner, label.size()) & cv::Rect({}, image.size());
  label(cv::Rect({}, place.size())).copyTo(image(place));
}

}  // namespace

int Overlay::FontPx() const {
  const double least = picture_size_ == PictureSize::kSmall ? size_.width / kLinesPerSmallWidth : 0;
  return std::max(kMinFontPx, cvRound(std::max(least, std::sqrt(size_.area()) / kLinesPerFrame)));
}

cv::Mat Overlay::Draw(const FrameResult& result) {
  cv::Mat image = Covered(result.frame.picture, result.covers);
  double scale = 1;
  if (picture_size_ == PictureSize::kSmall && image.cols > kMostSmallWidth) {
    scale = 1.0 * kMostSmallWidth / image.cols;
    const cv::Size size(kMostSmallWidth, std::max(1, cvRound(image.rows * scale)));
    cv::resize(image, image, size, 0, 0, cv::INTER_AREA);
  }
  if (std::exchange(size_, image.size()) != image.size()) marks_.clear();
  if (!draws_marks_) return image;

  std::map<TrackId, Mark> marks;
  for (const FaceResult& face : result.faces) {
    Mark& mark = marks[face.track] = std::move(marks_[face.track]);
    mark.box = Smoothed(mark.box, {face.box.tl() * scale, face.box.br() * scale});
    const bool picture = face.decision.liveness == Liveness::kPicture;
    const std::string text =
        picture ? "picture" + (face.decision.shown ? " of " + face.decision.shown->name : "")
                : face.decision.name().value_or("unknown");
    if (face.decision.state == State::kPending && !picture) {
      mark.label.release();
    } else if (mark.label.empty() || mark.text != text || mark.state != face.decision.state) {
      mark.label = MakeLabel(text, StyleOf(face.decision.state, picture), size_, FontPx());
    }
    mark.text = text;
    mark.state = face.decision.state;
    DrawBox(image, mark.box, mark.state, picture, FontPx());
  }
  marks_ = std::move(marks);
  DrawLabels(image);  // Last, so that no box crosses a name.
  return image;
}

void Overlay::DrawLabels(cv::Mat& image) {
  std::vector<Mark*> labelled;
  std::vector<LabelPlace> places;
  for (auto& [track, mark] : marks_) {
    if (mark.label.empty()) continue;
    labelled.push_back(&mark);
    places.push_back({mark.box, mark.label.size(), mark.slot});
  }
  LayOutLabels(places, size_);
  for (std::size_t i = 0; i < places.size(); ++i) {
    Mark& mark = *labelled[i];
    mark.slot = places[i].slot;
    if (mark.slot < 2) continue;
    const cv::Rect box = mark.box;
    const cv::Point from(box.x + box.width / 2, mark.slot % 2 == 0 ? box.br().y : box.y);
    cv::line(image, from, {from.x, places[i].area.y}, StyleOf(mark.state).colour, 2);
  }
  for (std::size_t i = 0; i < places.size(); ++i)
    DrawLabel(image, places[i].area.tl(), labelled[i]->label);
}

cv::Mat Overlay::DrawGap() const {
  cv::Mat card(size_, CV_8UC3, cv::Scalar::all(32));
  const cv::Mat label = MakeLabel("No signal", StyleOf(State::kPending), size_, FontPx());
  DrawLabel(card,
            {std::max(0, size_.width - label.cols) / 2, std::max(0, size_.height - label.rows) / 2},
            label);
  return card;
}

}  // namespace facetally
