#include <doctest/doctest.h>

#include <opencv2/imgproc.hpp>

#include "redact/clip_tracks.h"
#include "redact/live_covers.h"
#include "redact/paint.h"
#include "support/made_up_people.h"

namespace facetally {
namespace {

// Takes a red patch for a face, and sees no other.
class RedDetector : public Detector {
 public:
  std::vector<Detection> Detect(const cv::Mat& bgr, int /*min_side_px*/) const override {
    std::vector<cv::Mat> channels;
    cv::split(bgr, channels);
    std::vector<cv::Point> red;
    cv::findNonZero(channels[2] - channels[0] > 15, red);
    cv::Rect box;
    for (const cv::Point& point : red) box |= cv::Rect(point, cv::Size(1, 1));
    const bool closer = bgr.cols <= 192;
    const float score = closer ? closer_score : search_score;
    if (box.empty() || score == 0) return {};
    return {{box, std::nullopt, score}};
  }
  void Prepare(cv::Size /*size*/) const override {}

  float search_score = 0.7F;
  float closer_score = 0.7F;
};

cv::Rect PlaceAt(int frame) { return {60 + 8 * frame, 120, 64, 64}; }

// At 25 frames a second. A patch that is not `red` looks the same in grey.
FrameResult FrameWith(int frame, std::optional<cv::Rect> place, bool red = true) {
  cv::Mat image(360, 640, CV_8UC3, cv::Scalar::all(90));
  cv::Mat blots(6, 6, CV_8U);
  cv::RNG(1).fill(blots, cv::RNG::UNIFORM, 40, 190);
  if (place) {
    cv::resize(blots, blots, place->size());
    cv::merge(std::vector<cv::Mat>{blots, blots, blots + (red ? 60 : 0)}, image(*place));
  }
  FrameResult result{{{frame, frame / 25.0, {}}, Picture(image)}, {}};
  result.cut = frame == 0;
  return result;
}

cv::Mat Noise() {
  cv::Mat image(200, 300, CV_8UC3);
  cv::RNG(1).fill(image, cv::RNG::UNIFORM, 1, 256);
  return image;
}

bool IsSame(const cv::Mat& one, const cv::Mat& other, const cv::Rect& area) {
  return cv::norm(one(area), other(area)) == 0;
}

// Whether a face in the steady state of that decision is hidden.
bool IsHiddenLive(Blur blur, State state, const std::optional<Match>& nearest,
                  bool in_doubt = false) {
  constexpr std::array kSteady{IdentityState::kNew, IdentityState::kNamed,
                               IdentityState::kStranger};
  FrameResult result = FrameWith(0, PlaceAt(0));
  const Certainty certainty = test::Plain().CertaintyAt(nearest.value_or(Match()).distance);
  result.faces.push_back(
      {TrackId{1},
       PlaceAt(0),
       {.state = state, .nearest = nearest, .certainty = certainty},
       {},
       in_doubt ? IdentityState::kSuspect : kSteady.at(static_cast<std::size_t>(state))});
  PipelineOptions options;
  options.blur = blur;
  const RedDetector detector;
  result.covers = LiveCovers(detector, options, false).Update(result);
  return IsHidden(result, result.faces.front());
}

}  // namespace

TEST_CASE("a cover holds all of its box, corners too, and is an oval") {
  const cv::Mat image = Noise();
  const cv::Rect box(100, 60, 60, 80);
  const cv::Mat solid = Covered(Picture(image), {{box}, {}, CoverStyle::kSolid});
  CHECK(cv::norm(solid(box)) == 0);
  CHECK(IsSame(solid, image, {86, 42, 6, 6}));
  CHECK(IsSame(solid, image, {0, 0, 80, 200}));
  CHECK(cv::norm(Covered(Picture(image), {{cv::Rect(0, 0, 300, 200)}, {}, CoverStyle::kSolid})) ==
        0);
}

TEST_CASE("a shown face is in front of a neighbour's margin, but not of the neighbour") {
  const cv::Mat image = Noise();
  const Covers covers{{cv::Rect(150, 60, 80, 80)}, {cv::Rect(80, 60, 80, 80)}, CoverStyle::kSolid};
  const cv::Mat painted = Covered(Picture(image), covers);
  CHECK(IsSame(painted, image, {90, 75, 47, 50}));
  CHECK_FALSE(IsSame(Covered(Picture(image), {covers.hidden}), image, {90, 75, 47, 50}));
  CHECK(cv::norm(painted({150, 85, 80, 30})) == 0);
}

TEST_CASE("a face is covered in every frame, also where the detector cannot see it") {
  const RedDetector detector;
  ClipTracks clip(detector, false);
  for (int i = 0; i < 50; ++i) clip.Add(FrameWith(i, PlaceAt(i), (i >= 20 && i < 30) || i == 49));
  const std::vector<CoverTrack> tracks = clip.Take();
  REQUIRE(tracks.size() == 1);
  CHECK(tracks[0].is_face);
  REQUIRE(tracks[0].steps.size() == 50);
  for (int i = 0; i < 50; ++i) CHECK(Overlap(tracks[0].steps[i].face.box, PlaceAt(i)) > 0.75F);
}

TEST_CASE("a cover ends soon after its face has gone, and at once at a cut") {
  for (const bool cut : {false, true}) {
    const RedDetector detector;
    ClipTracks clip(detector, false);
    for (int i = 0; i < 40; ++i) {
      FrameResult result = FrameWith(i, i < 10 ? std::optional(PlaceAt(10)) : std::nullopt);
      result.cut = result.cut || (cut && i == 10);
      clip.Add(result);
    }
    const CoverTrack track = clip.Take().at(0);
    CHECK(track.steps.back().time_s == doctest::Approx(cut ? 0.36 : 0.74).epsilon(0.03));
    CHECK(track.vanishes == !cut);
  }
}

TEST_CASE("a thing is told from a face by a closer look and by its track, whatever its size") {
  const auto is_face = [](float search_score, float closer_score, int side) {
    RedDetector detector;
    detector.search_score = search_score;
    detector.closer_score = closer_score;
    ClipTracks clip(detector, false);
    for (int i = 0; i < 20; ++i) clip.Add(FrameWith(i, cv::Rect(200, 80, side, side)));
    return clip.Take().at(0).is_face;
  };
  for (const int side : {24, 200}) {
    CHECK_FALSE(is_face(0.55F, 0, side));
    CHECK(is_face(0.55F, 0.65F, side));
    CHECK(is_face(0.55F, 0.55F, side));
    CHECK(is_face(0.65F, 0, side));
  }
}

TEST_CASE("live, a weak face is hidden at once, and its cover follows it when it is lost") {
  const RedDetector detector;
  PipelineOptions options;
  options.blur = Blur::kKnown;
  LiveCovers live(detector, options, true);
  for (int i = 0; i < 15; ++i) {
    const Covers covers = live.Update(FrameWith(i, PlaceAt(i), i == 0));
    REQUIRE(covers.hidden.size() == 1);
    CHECK(Overlap(covers.hidden[0], PlaceAt(i)) > 0.6F);
  }
}

TEST_CASE("a narrow margin, or nobody to compare with, shows no face") {
  CHECK(IsHiddenLive(Blur::kUnknown, State::kKnown, Match{1, "Ada", 0.48F}));
  CHECK(IsHiddenLive(Blur::kKnown, State::kUnknown, Match{1, "Ada", 0.63F}));
  CHECK(IsHiddenLive(Blur::kKnown, State::kUnknown, std::nullopt));
}

TEST_CASE("only a sure decision of the other kind shows a face") {
  for (const auto& [blur, shown] :
       {std::pair(Blur::kUnknown, State::kKnown), {Blur::kKnown, State::kUnknown}}) {
    for (const State state : {State::kPending, State::kKnown, State::kUnknown}) {
      const Match nearest{1, "Ada", state == State::kKnown ? 0.2F : 0.9F};
      CHECK(IsHiddenLive(blur, state, nearest, /*in_doubt=*/true));
      CHECK(IsHiddenLive(blur, state, nearest) == (state != shown));
      CHECK(IsHiddenLive(Blur::kAll, state, nearest));
    }
  }
}

}  // namespace facetally
