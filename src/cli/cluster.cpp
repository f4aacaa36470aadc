#include "cli/cluster.h"

#include <glib.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <sstream>
#include <thread>

#include "archive/index_tasks.h"
#include "cli/console.h"
#include "cli/interrupt.h"
#include "util/installation.h"
#include "util/log.h"

namespace facetally::cli {
namespace {

using File = std::unique_ptr<FILE, int (*)(FILE*)>;

struct Report {
  std::string kind;
  std::size_t task = 0;
  std::string bytes;
};

Error NoDask(const std::string& python) {
  return MakeError(ErrorKind::kClusterAway,
                   "--cluster needs the Python package with Dask, which {} could not run; install "
                   "the package and run `pip install distributed bokeh`, or see why with --verbose",
                   python);
}

// The second process, which is sent a plan's tasks as fast as it takes them.
class DaskClient {
 public:
  DaskClient(const std::string& address, const IndexPlan& plan) {
    const std::array<const char*, 5> command{python_.c_str(), "-m", "facetally._cluster_pipe",
                                             address.c_str()};
    // So that it imports nothing from the present folder.
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PYTHONSAFEPATH", "1", TRUE);
    const int quiet = log::Wants(LogLevel::kDebug) ? 0 : G_SPAWN_STDERR_TO_DEV_NULL;
    int input = -1;
    int output = -1;
    if (g_spawn_async_with_pipes(
            nullptr, const_cast<char**>(command.data()), environment,
            static_cast<GSpawnFlags>(G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | quiet),
            nullptr, nullptr, &process_, &input, &output, nullptr, nullptr) == 0)
      throw NoDask(python_);
    reports_.reset(fdopen(output, "r"));
    sender_ = std::jthread([&plan, tasks = File(fdopen(input, "w"), std::fclose)]() mutable {
      for (std::size_t i = 0; i < plan.parts().size() && std::ferror(tasks.get()) == 0; ++i) {
        const std::string task = EncodeTask(plan, i);
        const std::string sized = fmt::format("{}\n{}", task.size(), task);
        std::fwrite(sized.data(), 1, sized.size(), tasks.get());
      }
      tasks.reset();
    });
  }
  DaskClient(const DaskClient&) = delete;
  DaskClient& operator=(const DaskClient&) = delete;
  ~DaskClient() {
    End();
    waitpid(process_, nullptr, 0);
  }

  // The scheduler drops the tasks of a client that has gone.
  void End() const { kill(process_, SIGKILL); }

  // Nothing once the process has ended.
  std::optional<Report> Next() {
    std::array<char, 80> head{};
    Report report;
    std::size_t size = 0;
    if (std::fgets(head.data(), head.size(), reports_.get()) == nullptr ||
        !(std::istringstream(head.data()) >> report.kind >> report.task >> size))
      return std::nullopt;
    report.bytes.resize(size);
    if (std::fread(report.bytes.data(), 1, size, reports_.get()) != size) return std::nullopt;
    has_spoken_ = true;
    return report;
  }

  Error EarlyEnd() const {
    if (!has_spoken_) return NoDask(python_);
    return {ErrorKind::kClusterAway, "Dask's client ended early; --verbose shows why"};
  }

 private:
  const std::string python_ = PythonProgram();
  GPid process_ = 0;
  File reports_{nullptr, std::fclose};
  bool has_spoken_ = false;
  std::jthread sender_;
};

void ReadOnCluster(const std::string& address, IndexPlan& plan,
                   const std::function<void(double)>& progress) {
  DaskClient client(address, plan);
  const std::stop_callback on_stop(Stop().get_token(), [&] { client.End(); });
  for (double done = 0;;) {
    const std::optional<Report> report = client.Next();
    progress(done);
    if (!report) throw client.EarlyEnd();
    const auto& [kind, task, bytes] = *report;
    if (kind == "done") return;
    if (kind == "error") throw Error(ErrorKind::kClusterAway, bytes);
    if (kind == "warning") Warn({WarningKind::kOther, bytes});
    if (kind != "result" && kind != "failure") continue;
    plan.Deliver(task, kind == "result" ? DecodeResult(bytes) : Error(ErrorKind::kBadInput, bytes));
    done += plan.parts()[task].bytes;
  }
}

}  // namespace

PartReader OnCluster(const std::string& address) {
  if (address.empty())
    throw InvalidArgument("--cluster needs a scheduler's address, as in tcp://scheduler:8786");
  return std::bind_front(ReadOnCluster, address);
}

}  // namespace facetally::cli
