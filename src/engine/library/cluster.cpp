#include "facetally/cluster.h"

#include <opencv2/core/utility.hpp>

#include "archive/index_tasks.h"
#include "engine/library/engine_state.h"
#include "facetally/engine.h"

namespace facetally {

struct IndexJob::State {
  State(const std::shared_ptr<EngineState>& owner, const std::vector<std::string>& paths,
        const Monitor& monitor)
      : engine(owner),
        workspace(owner->workspace()),
        plan(*workspace, paths, monitor, [this](const Error& error) {
          workspace->Warn({WarningKind::kSkippedInput, error.what()});
        }) {}

  IndexPlan& Open() {
    engine->RequireOpen();
    return plan;
  }

  std::shared_ptr<EngineState> engine;
  std::shared_ptr<Workspace> workspace;
  IndexPlan plan;
};

IndexJob Engine::PlanIndex(const std::vector<std::string>& paths, const std::stop_token& stop) {
  return state_->Call(stop, [&](Workspace& /*workspace*/, const Monitor& monitor) {
    IndexJob job;
    job.state_ = std::make_shared<IndexJob::State>(state_, paths, monitor);
    return job;
  });
}

std::size_t IndexJob::size() const { return state_->plan.parts().size(); }

std::string IndexJob::Task(std::size_t task) const { return EncodeTask(state_->Open(), task); }

void IndexJob::Store(std::size_t task, const std::string& result) {
  state_->Open().Deliver(task, DecodeResult(result));
}

void IndexJob::Fail(std::size_t task, const std::string& cause) {
  state_->Open().Deliver(task, Error(ErrorKind::kBadInput, cause));
}

IndexReport IndexJob::Finish() { return state_->Open().Finish(); }

IndexWorker::IndexWorker(int tasks_at_once) : reader_(std::make_shared<TaskReader>(tasks_at_once)) {
  cv::setNumThreads(1);
}

std::string IndexWorker::Read(const std::string& task, const std::stop_token& stop) const {
  return reader_->Read(task, stop);
}

}  // namespace facetally
