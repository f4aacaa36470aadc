#include <doctest/doctest.h>

#include <atomic>
#include <opencv2/core.hpp>

#include "facetally/facetally.h"
#include "media/ffmpeg_log.h"
#include "media/output/video_writer.h"
#include "support/scratch.h"

namespace facetally {
namespace {

struct ClassicEngine {
  std::string Clip(int frames) const {
    VideoWriter writer(scratch / "clip.mp4", {64, 48}, {.duration_s = frames / 25.0});
    for (int i = 0; i < frames; ++i) writer.Write(grey, i / 25.0);
    writer.Finish();
    return scratch / "clip.mp4";
  }

  const cv::Mat grey{48, 64, CV_8UC3, cv::Scalar::all(128)};
  test::Scratch scratch;
  Engine engine{{.gallery = scratch / "g.db", .models = "classic"}};
};

std::atomic<int> host_messages = 0;

}  // namespace

TEST_CASE_FIXTURE(ClassicEngine, "each mistake has its kind") {
  using enum ErrorKind;
  using test::KindOf;
  CHECK(KindOf([&] { engine.Identify(cv::Mat(4, 4, CV_8UC1)); }) == kInvalidArgument);
  CHECK(KindOf([&] { engine.Identify(cv::Mat()); }) == kInvalidArgument);
  CHECK(KindOf([&] { engine.Identify(scratch / "gone.jpg"); }) == kMissingFile);
  CHECK(KindOf([&] { engine.Enroll("Ada", {grey}); }) == kNoFace);
  CHECK(KindOf([&] { engine.Enroll(" ", {grey}); }) == kBadName);
  CHECK(KindOf([&] { engine.Compare(grey, grey); }) == kNoFace);
  CHECK(KindOf([&] { engine.Remove("Ada"); }) == kNoSuchPerson);
  CHECK(KindOf([&] { engine.Train(); }) == kEmptyGallery);
  CHECK(KindOf([] { Engine({.threads = 0}); }) == kInvalidArgument);
  std::stop_source stop;
  stop.request_stop();
  CHECK(KindOf([&] { engine.Identify(Clip(5), {}, stop.get_token()); }) == kInterrupted);
  CHECK_FALSE(std::filesystem::exists(scratch / "g.db"));
}

TEST_CASE_FIXTURE(ClassicEngine, "a stream gives every frame of a file, and its picture later") {
  FrameStream stream = engine.Run(Clip(40));
  std::vector<VideoFrame> frames;
  while (std::optional<VideoFrame> frame = stream.Next()) frames.push_back(*frame);
  stream.Close();
  REQUIRE(frames.size() == 40);
  CHECK(frames[39].index == 39);
  CHECK(cv::norm(frames[0].image(), grey, cv::NORM_INF) < 4);
}

TEST_CASE_FIXTURE(ClassicEngine, "a stream that is closed before it has started ends") {
  const std::string clip = Clip(5);
  for (int i = 0; i < 50; ++i) {
    FrameStream stream = engine.Run(clip);
    stream.Close();
    CHECK_FALSE(stream.Next());
  }
}

TEST_CASE_FIXTURE(ClassicEngine, "closing the engine closes its trackers and its unread streams") {
  FrameStream stream = engine.Run(Clip(100));
  Tracker tracker = engine.MakeTracker();
  CHECK(tracker.Update(grey, 1).empty());
  CHECK(test::KindOf([&] { tracker.Update(grey, 0.5); }) == ErrorKind::kInvalidArgument);
  engine.Close();
  CHECK(test::KindOf([&] { stream.Next(); }) == ErrorKind::kClosed);
  CHECK(test::KindOf([&] { tracker.Update(grey, 2); }) == ErrorKind::kClosed);
  CHECK(test::KindOf([&] { engine.People(); }) == ErrorKind::kClosed);
}

TEST_CASE_FIXTURE(ClassicEngine,
                  "the host keeps FFmpeg's log, and hears nothing of our files in it") {
  host_messages = 0;
  av_log_set_callback([](void* /*about*/, int level, const char* /*format*/, va_list /*values*/) {
    if (level <= AV_LOG_INFO) ++host_messages;
  });
  engine.Identify(Clip(5));
  CHECK_THROWS(engine.Identify(scratch.Write("cut.mp4", scratch.Read("clip.mp4").substr(0, 300))));
  CHECK(host_messages == 0);
  av_log(nullptr, AV_LOG_ERROR, "the host's own");
  CHECK(host_messages == 1);
  av_log_set_callback(av_log_default_callback);
}

// Last in its file, since a capture cannot be undone.
TEST_CASE("a captured log leaves other owners' contexts alone") {
  CaptureFfmpegLog();
  int theirs = 0;
  ffmpeg::FaultCount ours;
  const ffmpeg::Codec decoder(avcodec_alloc_context3(nullptr));
  for (void* opaque : std::array<void*, 2>{&theirs, &ours}) {
    decoder->opaque = opaque;
    av_log(decoder.get(), AV_LOG_ERROR, "error while decoding");
  }
  CHECK(theirs == 0);
  CHECK(ours.any());
}

}  // namespace facetally
