#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "util/json.h"
#include "util/progress_record.h"
#include "util/temp_folder.h"

namespace facetally {

// Work that outlasts its request, such as rendering a video. The client asks how far it has come,
// and then fetches what it made, which is kept for an hour. Any thread may call it.
class Tasks {
 public:
  struct Result {
    std::string file{};  // Its name in the task's folder, and for the client. Empty for none.
    std::vector<std::string> notes{};
  };
  using Work = std::function<Result(const std::filesystem::path& folder, const Monitor& monitor)>;

  // Returns its id. Throws a Refusal if too many are running.
  std::int64_t Start(Work work,
                     std::shared_ptr<TempFolder> folder = std::make_shared<TempFolder>());

  // These throw a Refusal if there is no such task any more.
  Json StatusOf(std::int64_t id) const;
  // The file is there for as long as its folder is held.
  std::pair<std::filesystem::path, std::shared_ptr<TempFolder>> ResultOf(std::int64_t id) const;
  void Remove(std::int64_t id);  // It is stopped if need be.

  void RemoveAll();

 private:
  struct Task {
    ProgressRecord progress;
    std::mutex mutex;
    std::shared_ptr<TempFolder> folder;  // Null once it has expired.
    bool running = true;
    Result result;
    std::optional<std::string> failure;
    std::jthread thread;
  };

  static void Run(Task& task, const Work& work, const std::stop_token& stop);
  static bool IsRunning(Task& task);
  std::shared_ptr<Task> Require(std::int64_t id) const;

  mutable std::mutex mutex_;
  std::map<std::int64_t, std::shared_ptr<Task>> tasks_;
  // From the clock, so that an id from before a restart gives nothing else.
  std::int64_t last_id_ = std::time(nullptr) * 1000;
};

}  // namespace facetally
