#include "archive/folder_indexer.h"

#include "archive/folders.h"
#include "util/fingerprint.h"
#include "util/sleep.h"

namespace facetally {
namespace {

constexpr double kSettledAfterS = 1;
constexpr double kLookForFilesEveryS = 3;
constexpr double kRestsPerLook = 50;  // A large archive is looked through less often.
constexpr double kAfterTroubleS = 60;
constexpr std::size_t kFailuresKept = 100;

}  // namespace

FolderIndexer::FolderIndexer(Workspace& workspace)
    : workspace_(workspace),
      status_{.busy = !workspace.config().server.folders.empty()},
      thread_([this](const std::stop_token& stop) { Work(stop); }) {}

FolderIndexer::Status FolderIndexer::status() const {
  const std::scoped_lock lock(mutex_);
  Status status = status_;
  if (status.files > 0) status.progress = progress_.state();
  return status;
}

void FolderIndexer::Interrupting(const std::function<void()>& work) {
  std::unique_lock lock(mutex_);
  turn_.request_stop();
  wanted_ = true;
  lock.unlock();
  const std::scoped_lock turn(indexing_);
  work();
  woken_.notify_all();
}

void FolderIndexer::Reconsider(const std::string& file) {
  const std::scoped_lock lock(mutex_);
  reconsidered_.push_back(file);
  wanted_ = true;
  status_.busy = !status_.cancelled;
  woken_.notify_all();
}

void FolderIndexer::Cancel() {
  const std::scoped_lock lock(mutex_);
  status_.cancelled = true;
  status_.busy = false;
  turn_.request_stop();
}

void FolderIndexer::Restart() {
  const std::scoped_lock lock(mutex_);
  status_.cancelled = false;
  status_.busy = wanted_ = restarted_ = true;
  woken_.notify_all();
}

void FolderIndexer::Fail(const std::string& cause) {
  const std::scoped_lock lock(mutex_);
  if (std::ranges::count(status_.failures, cause) > 0) return;
  ++status_.failed;
  if (status_.failures.size() < kFailuresKept) status_.failures.push_back(cause);
}

void FolderIndexer::Work(const std::stop_token& stop) {
  const std::stop_callback end_turn(stop, [this] { Cancel(); });
  for (double rest_s = 0; !stop.stop_requested();) {
    std::unique_lock lock(mutex_);
    woken_.wait_for(lock, stop, std::chrono::duration<double>(rest_s), [&] { return wanted_; });
    wanted_ = false;
    rest_s = kAfterTroubleS;
    if (status_.cancelled) continue;
    const bool everywhere = std::exchange(restarted_, false);
    if (everywhere) {
      handled_.clear();
      status_.failed = 0;
      status_.failures.clear();
    }
    for (const std::string& file : std::exchange(reconsidered_, {})) handled_.erase(file);
    turn_ = {};
    const std::stop_token turn = turn_.get_token();
    lock.unlock();
    try {
      rest_s = Look(everywhere, turn);
    } catch (const std::exception& error) {
      if (KindOfError(error) != ErrorKind::kInterrupted) Fail(error.what());
    }
    lock.lock();
    status_.busy = wanted_ && !status_.cancelled;
    status_.files = 0;
  }
}

double FolderIndexer::Look(bool everywhere, const std::stop_token& stop) {
  const Config& config = workspace_.config();
  const Stopwatch watch;
  const MediaList list = ListReadable(config, ArchiveFolders(config, /*watched=*/!everywhere));
  Stamps fresh;
  Stamps unchanged;  // A file that has gone is new if it comes back.
  for (const Media& file : list.media) {
    const std::string stamp = StampOf(file.source);
    (handled_[file.source] == stamp ? unchanged : fresh)[file.source] = stamp;
  }
  handled_ = std::move(unchanged);
  const double rest_s = std::max(kLookForFilesEveryS, kRestsPerLook * watch.seconds());
  for (const Error& problem : list.problems) {
    if (problem.subjects()[0].empty()) Fail(problem.what());
  }
  if (fresh.empty() || !SleepFor(kSettledAfterS, stop)) return rest_s;
  const std::size_t growing =
      std::erase_if(fresh, [](const auto& file) { return StampOf(file.first) != file.second; });
  if (fresh.empty()) return kLookForFilesEveryS;

  std::vector<std::string> paths;
  for (const auto& [path, stamp] : fresh) paths.push_back(path);
  const Monitor monitor = progress_.monitor(stop);
  std::unique_lock lock(mutex_);
  status_.busy = !status_.cancelled;
  status_.files = std::ssize(paths);
  // A copy that had only paused is tried again when it has changed.
  status_.failed -=
      static_cast<std::int64_t>(std::erase_if(status_.failures, [&](const std::string& cause) {
        return std::ranges::any_of(
            paths, [&](const std::string& path) { return cause.find(path) != std::string::npos; });
      }));
  lock.unlock();
  const std::scoped_lock turn(indexing_);
  const IndexReport report =
      IndexFiles(workspace_, paths, monitor, [this](const Error& error) { Fail(error.what()); });
  for (const auto& [path, stamp] : fresh) handled_[path] = stamp;
  lock.lock();
  status_.indexed += report.indexed;
  return growing > 0 ? kLookForFilesEveryS : rest_s;
}

IndexReport FolderIndexer::IndexNow(const Monitor& monitor,
                                    const IndexPlan::OnFailure& on_failure) {
  const std::unique_lock alone(requested_, std::try_to_lock);
  if (!alone) throw Error(ErrorKind::kBusy, "the folder is being indexed already");
  const std::scoped_lock turn(indexing_);
  return IndexFiles(workspace_, ArchiveFolders(workspace_.config()), monitor, on_failure);
}

}  // namespace facetally
