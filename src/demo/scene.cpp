#include "demo/scene.h"

#include <opencv2/core.hpp>
#include <vector>

#include "media/output/video_writer.h"
#include "util/error.h"
#include "util/log.h"
#include "util/user_dirs.h"

namespace facetally {
namespace {

constexpr int kFps = 25;
constexpr int kSeconds = 6;
constexpr int kTileWidth = 400;
constexpr int kTileHeight = 360;

// One person's third of the scene.
class Tile {
 public:
  // `across` is the middle of the part shown, as a share of the clip's width.
  Tile(const std::filesystem::path& clip, const TimeSpan& span, double across) : across_(across) {
    const auto source = OpenSource(clip, {.span = span}, {});
    fps_ = source->info().fps;
    while (std::optional<Frame> frame = source->Read()) pictures_.push_back(frame->picture);
    if (pictures_.empty()) throw BadInput("{} is damaged; delete it and try again", clip.string());
  }

  // A short clip plays forwards and backwards.
  cv::Mat At(double time_s) const {
    const std::size_t step = static_cast<std::size_t>(time_s * fps_) % (2 * pictures_.size());
    const Picture& picture = pictures_[std::min(step, 2 * pictures_.size() - 1 - step)];
    const cv::Size size = picture.size();
    const int width = size.height * kTileWidth / kTileHeight;
    const cv::Rect region(cvRound(across_ * size.width) - width / 2, 0, width, size.height);
    return picture.Crop(region, {kTileWidth, kTileHeight}, Interpolation::kSmooth);
  }

 private:
  double across_;
  double fps_ = 0;
  std::vector<Picture> pictures_;
};

void WriteScene(const SampleClips& clips, const std::filesystem::path& file) {
  // The parts end before the heads tilt further than Viola-Jones can follow.
  const Tile actor(clips.actor, {kActorEnrolled.end_s, 16}, 0.66);
  const Tile passenger(clips.passenger, {0, 1.9}, 0.5);
  const Tile presenter(clips.presenter, {kPresenterEnrolled.end_s}, 0.5);
  VideoWriter writer(file, {3 * kTileWidth, kTileHeight}, {.fps = kFps, .duration_s = kSeconds});
  for (int frame = 0; frame < kSeconds * kFps; ++frame) {
    const double time_s = 1.0 * frame / kFps;
    cv::Mat row;
    cv::hconcat(std::vector{actor.At(time_s), passenger.At(time_s), presenter.At(time_s)}, row);
    writer.Write(row, time_s);
  }
  writer.Finish();
}

}  // namespace

std::filesystem::path DemoScene() { return CacheDir() / "demo/scene.mp4"; }
std::filesystem::path DemoGallery() { return CacheDir() / "demo/gallery.db"; }

std::filesystem::path PrepareScene(const SampleClips& clips) {
  if (!clips.present()) {
    log::Info("Downloading the sample clips (13 MB, once)");
    clips.Fetch();
  }
  create_directories(DemoScene().parent_path());
  WriteScene(clips, DemoScene());
  return DemoScene();
}

}  // namespace facetally
