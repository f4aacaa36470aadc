#include <doctest/doctest.h>

#include <opencv2/core.hpp>
#include <semaphore>

#include "media/input/live_source.h"
#include "media/input/media_folder.h"
#include "media/input/reconnecting_source.h"
#include "media/input/source_name.h"
#include "media/output/video_writer.h"
#include "support/scratch.h"
#include "util/error.h"

namespace facetally {
namespace {

// A camera that delivers one frame, then nine more when it is told to, and is then unplugged.
class ScriptedCamera : public Source {
 public:
  std::optional<Frame> Read() override {
    if (frames_ == 1) go.acquire();
    if (frames_ < 10) return Frame{{frames_++, 0, std::nullopt}, Picture(cv::Mat(2, 2, CV_8UC3))};
    done.release();
    throw BadInput("unplugged");
  }
  void Close() override {}
  SourceInfo info() const override { return {.live = true}; }

  std::binary_semaphore go{0};
  std::binary_semaphore done{0};

 private:
  std::int64_t frames_ = 0;
};

}  // namespace

TEST_CASE("a live source gives the newest frame, counts the dropped, and then the failure") {
  auto owned = std::make_unique<ScriptedCamera>();
  ScriptedCamera& camera = *owned;
  LiveSource live(std::move(owned), {}, {});
  CHECK(live.Read().value_or(Frame()).moment.at.has_value());
  camera.go.release();
  camera.done.acquire();
  CHECK(live.Read().value_or(Frame()).moment.frame == 9);
  CHECK(live.dropped() == 8);
  CHECK_THROWS_WITH(live.Read(), "unplugged");
}

TEST_CASE("an unplugged camera is opened again, and each outage is told once") {
  int openings = 0;
  const auto open = [&](const std::stop_token& /*stop*/) -> std::unique_ptr<Source> {
    if (++openings == 2) throw BadInput("there is no camera");
    auto camera = std::make_unique<ScriptedCamera>();
    camera->go.release();
    return camera;
  };
  std::vector<std::string> told;
  ReconnectingSource camera(
      "0", open,
      {.on_outage =
           [&](const auto& trouble) { told.emplace_back(trouble ? trouble->what() : "back"); }},
      {});
  for (int i = 0; i < 20; ++i) CHECK(camera.Read().has_value());
  CHECK(openings == 3);
  CHECK(told == std::vector<std::string>{"unplugged", "back"});
  camera.Close();
  CHECK_FALSE(camera.Read());
}

TEST_CASE("a silent camera gives a gap, and never its last frame again") {
  auto owned = std::make_unique<ScriptedCamera>();
  ScriptedCamera& camera = *owned;
  LiveSource live(std::move(owned), {}, {});
  CHECK_FALSE(live.Read().value_or(Frame()).is_gap());
  const Frame gap = live.Read().value_or(Frame());
  CHECK(gap.is_gap());
  CHECK(gap.moment.time_s >= 2);
  camera.go.release();
}

TEST_CASE("written video reads back with its colours and its uneven times") {
  const test::Scratch scratch;
  const cv::Scalar colour(40, 120, 220);
  const std::vector<double> times{0, 0.04, 0.5, 0.52, 1.3};
  const std::string file = scratch / "a:b %d.mp4";
  VideoWriter writer(file, {63, 47}, {.duration_s = 1.34});
  for (const double time_s : times) writer.Write(cv::Mat(47, 63, CV_8UC3, colour), time_s);
  writer.Finish();

  const std::unique_ptr<Source> source = OpenSource(file, {}, {});
  for (const double time_s : times) {
    const Frame frame = source->Read().value_or(Frame());
    REQUIRE(frame.picture.size() == cv::Size(64, 48));
    CHECK(frame.moment.time_s == doctest::Approx(time_s));
    CHECK(cv::norm(cv::mean(frame.picture.Bgr()) - colour) < 5);
  }
  CHECK_FALSE(source->Read());
  CHECK_FALSE(source->damage());

  const std::unique_ptr<Source> part = OpenSource(file, {.span = {0.5, 0.52}}, {});
  CHECK(part->Read().value_or(Frame()).moment.frame == 2);
  CHECK_FALSE(part->Read());
}

TEST_CASE("kinds of source") {
  CHECK(KindOf("0") == SourceKind::kCamera);
  CHECK(KindOf("/dev/video2") == SourceKind::kCamera);
  CHECK(KindOf("-") == SourceKind::kStandardInput);
  CHECK(KindOf("rtsp://camera/live") == SourceKind::kStream);
  for (const char* file : {"./0", "12:30.mp4", "saved/http://x.mp4"}) {
    CHECK(KindOf(file) == SourceKind::kFile);
  }
}

TEST_CASE("a URL's secrets are not part of its public name") {
  CHECK(PublicName("rtsp://admin:p@ss/w?rd@camera:554/live") == "rtsp://camera:554/live");
  CHECK(PublicName("http://camera/video?user=a&pwd=b") == "http://camera/video");
  CHECK(PublicName("http://camera/video?user=a@b.c&pwd=p@ss") == "http://camera/video");
  CHECK(PublicName("rtsp://camera/user=admin_password=b_channel=1.sdp") == "rtsp://camera");
  CHECK(PublicName("me@home.mp4") == "me@home.mp4");
}

TEST_CASE("a folder's media are sorted, and hidden files ignored") {
  const test::Scratch scratch;
  for (const char* name : {"b.MP4", "a.jpg", "._a.jpg", ".DS_Store", "a.xmp"})
    scratch.Write(name, "x");
  const MediaList list = ListMedia(MediaNamed({"0", scratch / ""}));
  std::vector<std::string> sources;
  std::ranges::transform(list.media, std::back_inserter(sources), &Media::source);
  CHECK(sources == std::vector<std::string>{"0", scratch / "a.jpg", scratch / "b.MP4"});
  CHECK(list.other == std::vector{scratch / "a.xmp"});
}

}  // namespace facetally
