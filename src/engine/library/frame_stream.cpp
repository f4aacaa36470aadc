#include <condition_variable>
#include <thread>
#include <utility>

#include "engine/library/convert.h"
#include "engine/library/engine_state.h"
#include "engine/watch.h"
#include "util/log.h"

namespace facetally {

// A Watch of one source on a thread of its own, which leaves its frames in a mailbox of one.
class FrameStream::Impl : public SourceObserver {
 public:
  Impl(std::shared_ptr<EngineState> engine, const WatchRequest& request, const Monitor& monitor)
      : engine_(std::move(engine)),
        workspace_(engine_->workspace()),
        stop_with_engine_(engine_->closing(), [this] { stop_.request_stop(); }),
        watch_(*workspace_, request, stop_.get_token()) {
    workspace_->recogniser().Current(monitor);  // So that the caller gets any failure to load.
    watch_.Observe([this](const WatchedSource& only) {
      name_ = only.name;
      return std::shared_ptr<SourceObserver>(std::shared_ptr<void>(), this);  // It owns the watch.
    });
    thread_ = std::jthread([this] {
      // A source that is stopped before it starts tells of no end.
      End(FailureOf([&] { watch_.Run({}); }));
    });
  }
  ~Impl() override { Close(); }

  std::optional<VideoFrame> Next(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait(lock, stop, [&] { return mailbox_ || ended_; }))
      throw Error(ErrorKind::kInterrupted, "interrupted while waiting for a frame");
    engine_->RequireOpen();
    if (!mailbox_ && failure_)
      throw Error(
          *std::exchange(failure_, std::nullopt));  // NOLINT(bugprone-unchecked-optional-access)
    const std::optional<FrameResult> result = std::exchange(mailbox_, std::nullopt);
    changed_.notify_all();
    if (!result || stop_.stop_requested()) return std::nullopt;
    const Moment& moment = result->frame.moment;
    return VideoFrame{moment.frame, moment.time_s, moment.at, PublicFaces(*result),
                      [picture = result->frame.picture] { return picture.Bgr(); }};
  }

  void Close() {
    stop_.request_stop();
    const std::scoped_lock lock(joining_);
    if (thread_.joinable()) thread_.join();
  }

 private:
  void OnOpened(const Source& source) override { live_ = source.info().live; }

  void OnFrame(const FrameResult& result) override {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop_.get_token(), [&] { return live_ || !mailbox_; });
    mailbox_ = result;
    changed_.notify_all();
  }

  void OnOutage(const std::optional<Error>& trouble) override {
    if (!trouble) return log::Info("{} is connected", name_);
    workspace_->Warn(Caution("{}; trying again until it works", trouble->what()));
  }

  void OnEnded(const SourceOutcome& outcome) override {
    if (outcome.damage) workspace_->Warn({WarningKind::kDamagedInput, *outcome.damage});
    End(outcome.failure);
  }

  void End(const std::optional<Error>& failure) {
    const std::scoped_lock lock(mutex_);
    if (ended_) return;
    failure_ = failure;
    ended_ = true;
    changed_.notify_all();
  }

  const std::shared_ptr<EngineState> engine_;
  const std::shared_ptr<Workspace> workspace_;
  std::stop_source stop_;
  std::stop_callback<std::function<void()>> stop_with_engine_;
  Watch watch_;
  std::string name_;
  bool live_ = false;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<FrameResult> mailbox_;
  std::optional<Error> failure_;
  bool ended_ = false;

  std::mutex joining_;
  std::jthread thread_;
};

FrameStream Engine::Run(const std::string& source, bool paced, const std::stop_token& stop,
                        int rotation) {
  return state_->Call(stop, [&](const Workspace& /*workspace*/, const Monitor& monitor) {
    return FrameStream(std::make_shared<FrameStream::Impl>(
        state_,
        WatchRequest{.sources = {source}, .paced = paced, .rotation = CheckedRotation(rotation)},
        monitor));
  });
}

std::optional<VideoFrame> FrameStream::Next(const std::stop_token& stop) {
  return impl_->Next(stop);
}

void FrameStream::Close() { impl_->Close(); }

}  // namespace facetally
