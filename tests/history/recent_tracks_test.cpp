#include <doctest/doctest.h>

#include "face/face_models.h"
#include "history/recent_tracks.h"
#include "media/jpeg.h"

namespace facetally {
namespace {

const cv::Rect kFace(100, 100, 80, 80);

// Ada in a picture of noise, which a cover makes smooth.
FrameResult AdaAt(int frame, std::vector<cv::Rect2f> hidden) {
  cv::Mat noise(300, 300, CV_8UC3);
  cv::RNG(frame + 1).fill(noise, cv::RNG::UNIFORM, 0, 256);
  FaceResult face{TrackId{1}, kFace, {State::kKnown, Match{1, "Ada", 0.2F}, 3, 3, 0.5}};
  face.embedding = {1, 0};
  face.crop = CropFace(Picture(noise), {kFace, std::nullopt});
  return {{{frame, frame / 5.0, std::nullopt}, Picture(noise)}, {face}, {std::move(hidden)}};
}

// Whether there is detail at that share of its width, halfway down.
bool IsClearAt(const std::string& jpeg, double across) {
  const cv::Mat picture = DecodeJpeg(jpeg);
  cv::Scalar mean;
  cv::Scalar spread;
  cv::meanStdDev(picture(cv::Rect(cvRound(across * picture.cols), picture.rows / 2, 8, 8)), mean,
                 spread);
  return spread[0] > 8;
}

}  // namespace

TEST_CASE("a track's thumbnail shows no hidden face, be it its own or a neighbour's") {
  RecentTracks tracks("door", std::nullopt, [](const TrackRecord& /*track*/) {});
  const auto record = [&] { return tracks.Find(TrackId{1}).value_or(TrackRecord()); };
  const auto thumbnail = [&] { return record().BestCrop(); };
  tracks.OnFrame(AdaAt(0, {{0, 0, 300, 300}}));
  CHECK(!IsClearAt(thumbnail(), 0.5));
  tracks.OnFrame(AdaAt(1, {{0, 0, 115, 300}}));
  CHECK(IsClearAt(thumbnail(), 0.5));
  CHECK(!IsClearAt(thumbnail(), 0.05));
  tracks.OnFrame(AdaAt(2, {{0, 0, 300, 300}}));
  CHECK(record().Pictures().size() == 1);
  CHECK(!IsClearAt(thumbnail(), 0.5));
}

}  // namespace facetally
