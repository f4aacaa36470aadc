#include "redact/paint.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "face/face_models.h"
#include "util/error.h"

namespace facetally {
namespace {

// An oval is |x|^p + |y|^p <= level, where the edges of its box are at 1, so that its corners are
// at level 2. It is a little squarer than an ellipse, and so reaches less far beyond them.
constexpr float kOvalPower = 2.5F;
struct Edge {
  float opaque;
  float clear;
};
constexpr Edge kCoverEdge{2, 3};
constexpr Edge kFaceEdge{1.4F, 1.8F};  // What is hidden even where a shown face reaches over it.
constexpr Edge kShownEdge{1.6F, 2.4F};
// The corners of a detector's box are not face, so a smaller box has an oval that holds all of it.
constexpr float kFaceOfBox = 0.88F;

// A cover is made from this many colours each way, and nothing else of what it hides. That leaves
// about three across a face, where a network needs a dozen. An ordinary blur can be undone.
constexpr int kCells = 4;
constexpr int kMosaicCells = 5;
constexpr int kSamplesOfCell = 6;

class Oval {
 public:
  // Over the pixels of `area`.
  Oval(const cv::Rect2f& box, const cv::Rect& area)
      : columns_(Levels(area.x, area.width, Centre(box).x, box.width / 2)),
        rows_(Levels(area.y, area.height, Centre(box).y, box.height / 2)) {}

  static cv::Rect AreaOf(const cv::Rect2f& box) {
    const cv::Point2f reach =
        cv::Point2f(box.width, box.height) * std::pow(kCoverEdge.clear, 1 / kOvalPower) / 2;
    return {cv::Point(Centre(box) - reach) - cv::Point(1, 1),
            cv::Point(Centre(box) + reach) + cv::Point(1, 1)};
  }

  // Gives `take` each column of that row, with an opacity from 0 to 1.
  template <typename Take>
  void ForRow(int row, Edge edge, const Take& take) const {
    const float left = edge.clear - rows_[row];
    const float slope = 1 / (edge.clear - edge.opaque);
    for (std::size_t x = 0; x < columns_.size(); ++x) {
      const float inside = std::min(std::max((left - columns_[x]) * slope, 0.0F), 1.0F);
      take(x, inside * inside * (3 - 2 * inside));
    }
  }

 private:
  // Of each pixel's side that is nearer to the centre, so that a tiny face is covered too.
  static std::vector<float> Levels(int first, int count, float centre, float half) {
    std::vector<float> levels(count);
    for (int i = 0; i < count; ++i) {
      const float offset = std::abs(static_cast<float>(first + i) + 0.5F - centre) - 0.5F;
      levels[i] = std::pow(std::max(offset, 0.0F) / half, kOvalPower);
    }
    return levels;
  }

  std::vector<float> columns_;
  std::vector<float> rows_;
};

cv::Mat Resized(const cv::Mat& image, cv::Size size, int interpolation) {
  cv::Mat resized;
  cv::resize(image, resized, size, 0, 0, interpolation);
  return resized;
}

// What replaces `under`, which is the part of a cover of that `whole` size that is in the picture.
cv::Mat FillFor(const cv::Mat& under, cv::Size whole, CoverStyle style, int black) {
  if (style == CoverStyle::kSolid) return {under.size(), under.type(), cv::Scalar::all(black)};
  const double most = style == CoverStyle::kMosaic ? kMosaicCells : kCells;
  const cv::Size cells(std::max(1, cvRound(most * under.cols / whole.width)),
                       std::max(1, cvRound(most * under.rows / whole.height)));
  // Without this blur, the cells of a moving face would each sample it a little differently, and
  // many frames together would tell more than one.
  cv::Mat small = Resized(Resized(under, cells * (2 * kSamplesOfCell), cv::INTER_LINEAR),
                          cells * kSamplesOfCell, cv::INTER_AREA);
  cv::GaussianBlur(small, small, {}, kSamplesOfCell / 3.0);
  const cv::Mat colours = Resized(small, cells, cv::INTER_AREA);
  if (style == CoverStyle::kMosaic) return Resized(colours, under.size(), cv::INTER_NEAREST);
  small = Resized(colours, small.size(), cv::INTER_CUBIC);
  cv::GaussianBlur(small, small, {}, kSamplesOfCell / 4.0);
  return Resized(small, under.size(), cv::INTER_LINEAR);
}

template <typename Level>
void BlendRow(Level* pixels, const Level* fill, std::span<const float> opacity, int channels) {
  const auto blend = [&](std::size_t i, float share) {
    const auto under = static_cast<float>(pixels[i]);
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): levels are never negative.
    pixels[i] = static_cast<Level>(under + share * (static_cast<float>(fill[i]) - under) + 0.5F);
  };
  if (channels == 1) {
    for (std::size_t x = 0; x < opacity.size(); ++x) blend(x, opacity[x]);
    return;
  }
  for (std::size_t x = 0; x < opacity.size(); ++x) {
    for (int channel = 0; channel < channels; ++channel) blend(x * channels + channel, opacity[x]);
  }
}

void PaintCover(const Plane& plane, float scale, const cv::Rect2f& hidden, const Covers& covers) {
  const auto scaled = [&](const cv::Rect2f& box) {
    return cv::Rect2f(box.tl() * scale, box.br() * scale);
  };
  const cv::Rect whole = Oval::AreaOf(scaled(hidden));
  const cv::Rect area = whole & cv::Rect({}, plane.pixels.size());
  if (area.empty()) return;
  const Oval cover(scaled(hidden), area);
  std::vector<Oval> in_front;
  for (const cv::Rect2f& shown : covers.shown) {
    if (!(Oval::AreaOf(scaled(shown)) & area).empty()) in_front.emplace_back(scaled(shown), area);
  }
  cv::Mat under = plane.pixels(area);
  const cv::Mat fill = FillFor(under, whole.size(), covers.style, plane.black);
  std::vector<float> opacity(area.width);
  for (int y = 0; y < area.height; ++y) {
    cover.ForRow(y, kCoverEdge, [&](std::size_t x, float share) { opacity[x] = share; });
    for (const Oval& face : in_front)
      face.ForRow(y, kShownEdge, [&](std::size_t x, float share) { opacity[x] *= 1 - share; });
    if (!in_front.empty()) {
      cover.ForRow(y, kFaceEdge,
                   [&](std::size_t x, float share) { opacity[x] = std::max(opacity[x], share); });
    }
    if (under.depth() == CV_8U) {
      BlendRow(under.ptr<std::uint8_t>(y), fill.ptr<std::uint8_t>(y), opacity, under.channels());
    } else {
      BlendRow(under.ptr<std::uint16_t>(y), fill.ptr<std::uint16_t>(y), opacity, under.channels());
    }
  }
}

}  // namespace

CoverStyle StyleNamed(std::string_view name) {
  const auto* found = std::ranges::find(kStyleNames, name);
  if (found == kStyleNames.end())
    throw InvalidArgument("the style must be blur, mosaic or solid, and not '{}'", name);
  return static_cast<CoverStyle>(found - kStyleNames.begin());
}

cv::Rect2f BoxToCover(const cv::Rect2f& face, float tilt) {
  const auto turn = static_cast<float>(tilt * CV_PI / 180);
  const cv::Point2f size(std::hypot(face.width * std::cos(turn), face.height * std::sin(turn)),
                         std::hypot(face.width * std::sin(turn), face.height * std::cos(turn)));
  return {Centre(face) - size * kFaceOfBox / 2, Centre(face) + size * kFaceOfBox / 2};
}

void Paint(std::span<const Plane> planes, const Covers& covers) {
  for (const Plane& plane : planes) {
    const bool halved = plane.pixels.size() != planes.front().pixels.size();
    for (const cv::Rect2f& hidden : covers.hidden)
      PaintCover(plane, halved ? 0.5F : 1, hidden, covers);
  }
}

cv::Mat Covered(const Picture& picture, const Covers& covers) {
  const std::array planes{Plane{picture.Bgr()}};
  Paint(planes, covers);
  return planes[0].pixels;
}

bool IsHidden(const FrameResult& result, const FaceResult& face) {
  const cv::Point2f middle = Centre(face.box & cv::Rect2f(result.frame.picture.bounds()));
  return std::ranges::any_of(result.covers.hidden,
                             [&](const cv::Rect2f& box) { return box.contains(middle); });
}

cv::Mat ShownCrop(const FrameResult& result, const FaceResult& face) {
  const Picture& picture = result.frame.picture;
  if (!result.covers.hidden.empty())
    return CropFace(Picture(Covered(picture, result.covers)), {face.box, std::nullopt});
  return face.crop.empty() ? CropFace(picture, {face.box, std::nullopt}) : face.crop;
}

}  // namespace facetally
