#include "face/tilt.h"

#include <algorithm>
#include <cmath>

namespace facetally {
namespace {

// The score is level within about 15 degrees of the true tilt, and has fallen far at 35. So a
// probe at that angle scores well only if the head leans its way.
constexpr float kProbeDegrees = 35;
constexpr float kSmallStepDegrees = 20;
constexpr float kLevelDegrees = 12;  // Less tilt than this does the embedding no harm.
constexpr float kScoreNoise = 0.03F;
constexpr int kMaxSteps = 2;

Detection AtTilt(const Detector& detector, const Picture& picture, const Detection& face,
                 float tilt) {
  tilt = std::remainder(tilt, 360.0F);
  const std::optional<Detection> found =
      SearchNear(detector, picture, face.box, std::abs(tilt) < kLevelDegrees ? 0 : tilt);
  return found && SameFace(found->box, face.box) ? *found : Detection();
}

}  // namespace

Detection Straightened(const Detector& detector, const Picture& picture, Detection face) {
  if (!detector.tells_tilt()) return face;
  const auto turned_by = [&](float degrees) {
    return AtTilt(detector, picture, face, face.tilt + degrees);
  };
  if (face.score < kPlainScore) {
    const Detection flipped = turned_by(180);
    if (flipped.score >= std::max(kSureScore, face.score + kScoreNoise)) face = flipped;
  }
  for (int step = 0; step < kMaxSteps; ++step) {
    const Detection left = turned_by(-kProbeDegrees);
    const Detection right = turned_by(kProbeDegrees);
    const Detection& probe = left.score > right.score ? left : right;
    if (probe.score < face.score - kScoreNoise || std::abs(left.score - right.score) < kScoreNoise)
      break;
    const Detection between = turned_by(&probe == &left ? -kSmallStepDegrees : kSmallStepDegrees);
    const Detection& best = probe.score > between.score ? probe : between;
    if (best.score < face.score) break;
    face = best;
    if (&best == &between) break;
  }
  return face;
}

std::vector<Detection> SearchTilted(const Detector& detector, const Picture& picture,
                                    std::span<const float> tilts, int side_px) {
  std::vector<Detection> faces;
  if (!detector.tells_tilt()) return faces;
  std::vector<View> views;
  for (const float tilt : tilts) views.push_back(TiltedView(picture.size(), side_px, tilt));
  for (const std::vector<Detection>& in_view : SearchEach(detector, picture, views)) {
    std::vector<Detection> sure;
    for (const Detection& found : in_view) {
      const Detection again = AtTilt(detector, picture, found, found.tilt);
      if (again.score == 0) continue;
      const Detection face = Straightened(detector, picture, again);
      if (face.score >= kSureScore) sure.push_back(face);
    }
    AddFaces(faces, sure);
  }
  return faces;
}

int RotationThatHelps(const Detector& detector, const Picture& picture) {
  const std::vector<Detection> faces = SearchTilted(detector, picture, kLyingTilts, kOverviewPx);
  return faces.empty() ? 0 : (360 - 90 * cvRound(faces.front().tilt / 90)) % 360;
}

}  // namespace facetally
