#include <tbb/task_arena.h>

#include <cmath>

#include "engine/library/convert.h"
#include "engine/library/engine_state.h"
#include "pipeline/frame_processor.h"
#include "util/stopwatch.h"

namespace facetally {

class Tracker::Impl {
 public:
  Impl(std::shared_ptr<EngineState> engine, const Monitor& monitor)
      : engine_(std::move(engine)),
        workspace_(engine_->workspace()),
        arena_(workspace_->config().threads),
        models_(workspace_->packs().Models(monitor)),
        recogniser_(workspace_->recogniser().Live(monitor)) {}

  std::vector<Face> Update(const cv::Mat& image, std::optional<double> given_s) {
    engine_->RequireOpen();
    const std::scoped_lock lock(mutex_);
    const Picture picture = PictureOf(image);
    FrameProcessor& processor = processor_ ? *processor_ : Start(/*camera=*/!given_s);
    const double time_s = given_s.value_or(clock_.seconds());
    if (!std::isfinite(time_s) || time_s < 0)
      throw InvalidArgument("the time must be a number of seconds from 0, not {}", time_s);
    if (time_s < last_s_) {
      throw InvalidArgument(
          "the time went back, from {} to {} s; use a new tracker for another video", last_s_,
          time_s);
    }
    last_s_ = time_s;
    return arena_.execute([&] {
      return PublicFaces(processor.Process({{frames_++, time_s, std::nullopt}, picture}).result);
    });
  }

 private:
  FrameProcessor& Start(bool camera) {
    const PipelineOptions options = workspace_->packs().WithLiveness(workspace_->config().pipeline,
                                                                     camera, {engine_->closing()});
    clock_ = {};
    return processor_.emplace(models_, recogniser_, options);
  }

  const std::shared_ptr<EngineState> engine_;
  const std::shared_ptr<Workspace> workspace_;
  std::mutex mutex_;
  tbb::task_arena arena_;
  const FaceModels& models_;
  const RecogniserSlot& recogniser_;
  std::optional<FrameProcessor> processor_;
  Stopwatch clock_;
  std::int64_t frames_ = 0;
  double last_s_ = 0;
};

Tracker Engine::MakeTracker(const std::stop_token& stop) {
  return state_->Call(stop, [&](const Workspace& /*workspace*/, const Monitor& monitor) {
    return Tracker(std::make_shared<Tracker::Impl>(state_, monitor));
  });
}

std::vector<Face> Tracker::Update(const cv::Mat& image, std::optional<double> time_s) {
  return impl_->Update(image, time_s);
}

}  // namespace facetally
