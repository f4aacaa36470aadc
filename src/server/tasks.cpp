#include "server/tasks.h"

#include "server/routes/advice.h"
#include "server/routes/json.h"
#include "util/sleep.h"

namespace facetally {
namespace {

constexpr std::ptrdiff_t kMostTasksRunning = 3;
constexpr std::size_t kMostTasksKept = 20;
constexpr double kResultKeptS = 3600;

http::Refusal NoSuchTask() { return {404, "that is not kept any more; start it again"}; }

}  // namespace

void Tasks::Run(Task& task, const Work& work, const std::stop_token& stop) {
  const std::filesystem::path folder = task.folder->path();
  Result result;
  std::optional<std::string> failure;
  try {
    result = work(folder, task.progress.monitor(stop));
  } catch (const Error& error) {
    failure = api::RefusalFor(error).what();
  } catch (const std::exception& error) {
    failure = error.what();
  }
  if (failure) failure = Replaced(*failure, (folder / "").string(), "");
  std::unique_lock lock(task.mutex);
  task.running = false;
  task.result = std::move(result);
  task.failure = std::move(failure);
  lock.unlock();
  SleepFor(kResultKeptS, stop);
  lock.lock();
  task.folder.reset();
  task.result = {};
}

bool Tasks::IsRunning(Task& task) {
  const std::scoped_lock lock(task.mutex);
  return task.running;
}

std::int64_t Tasks::Start(Work work, std::shared_ptr<TempFolder> folder) {
  const std::scoped_lock lock(mutex_);
  const auto is_running = [](const auto& entry) { return IsRunning(*entry.second); };
  if (std::ranges::count_if(tasks_, is_running) >= kMostTasksRunning)
    throw http::Refusal(503, "{} long jobs are running; wait for one, or cancel it",
                        kMostTasksRunning);
  if (tasks_.size() >= kMostTasksKept) tasks_.erase(std::ranges::find_if_not(tasks_, is_running));
  Task& task = *(tasks_[++last_id_] = std::make_shared<Task>());
  task.folder = std::move(folder);
  task.thread = std::jthread(
      [&task, work = std::move(work)](const std::stop_token& stop) { Run(task, work, stop); });
  return last_id_;
}

std::shared_ptr<Tasks::Task> Tasks::Require(std::int64_t id) const {
  const std::scoped_lock lock(mutex_);
  if (!tasks_.contains(id)) throw NoSuchTask();
  return tasks_.at(id);
}

Json Tasks::StatusOf(std::int64_t id) const {
  const std::shared_ptr<Task> task = Require(id);
  const std::scoped_lock lock(task->mutex);
  if (!task->folder) throw NoSuchTask();
  const char* ended = task->failure ? "failed" : "done";
  return {{"id", id},
          {"state", task->running ? "running" : ended},
          {"progress", api::ProgressJson(task->progress.state())},
          {"error", OrNull(task->failure)},
          {"file", task->result.file.empty() ? Json() : Json(task->result.file)},
          {"notes", task->result.notes}};
}

std::pair<std::filesystem::path, std::shared_ptr<TempFolder>> Tasks::ResultOf(
    std::int64_t id) const {
  const std::shared_ptr<Task> task = Require(id);
  const std::scoped_lock lock(task->mutex);
  if (!task->folder) throw NoSuchTask();
  if (task->result.file.empty()) throw http::Refusal(409, "that has made no file, or not yet");
  return {task->folder->path() / task->result.file, task->folder};
}

void Tasks::Remove(std::int64_t id) {
  const std::shared_ptr<Task> task = Require(id);  // So that it is waited for outside the lock.
  const std::scoped_lock lock(mutex_);
  tasks_.erase(id);
}

void Tasks::RemoveAll() {
  std::map<std::int64_t, std::shared_ptr<Task>>
      all;  // So that they are waited for outside the lock.
  const std::scoped_lock lock(mutex_);
  all.swap(tasks_);
}

}  // namespace facetally
