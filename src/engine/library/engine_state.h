#pragma once

#include <memory>
#include <mutex>
#include <stop_token>

#include "history/spool.h"
#include "workspace/workspace.h"

namespace facetally {

// What an Engine, its trackers and its streams share.
class EngineState {
 public:
  explicit EngineState(const EngineOptions& options)
      : workspace_(std::make_shared<Workspace>(ConfigOf(options), Workload::kBatch, DeliverWaiting,
                                               options.on_warning, closing_.get_token())) {}

  // Whoever holds the result keeps it alive past Close.
  std::shared_ptr<Workspace> workspace() const {
    const std::scoped_lock lock(mutex_);
    RequireOpen();
    return workspace_;
  }

  void RequireOpen() const {
    if (closing_.stop_requested()) throw Error(ErrorKind::kClosed, "the engine is closed");
  }

  std::stop_token closing() const { return closing_.get_token(); }

  // Runs a use case with a monitor that stops at `stop`, and at Close.
  template <typename Work>
  auto Call(const std::stop_token& stop, const Work& work) const {
    const std::shared_ptr<Workspace> kept = workspace();
    std::stop_source either;
    const std::stop_callback by_caller(stop, [&] { either.request_stop(); });
    const std::stop_callback by_close(closing(), [&] { either.request_stop(); });
    return work(*kept, Monitor{either.get_token()});
  }

  void Close() {
    closing_.request_stop();
    std::shared_ptr<Workspace> last;  // Freed outside the lock.
    const std::scoped_lock lock(mutex_);
    last.swap(workspace_);
  }

 private:
  static Config ConfigOf(const EngineOptions& options) {
    Config config = ResolveConfig(options);
    if (options.gallery == ":memory:") config.gallery.clear();
    return config;
  }

  mutable std::mutex mutex_;
  std::stop_source closing_;
  std::shared_ptr<Workspace> workspace_;
};

}  // namespace facetally
