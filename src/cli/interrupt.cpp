#include "cli/interrupt.h"

#include <poll.h>
#include <semaphore.h>
#include <unistd.h>

#include <csignal>

#include "util/sleep.h"

namespace facetally::cli {
namespace {

constexpr double kLongestStopS = 4.5;

// A signal handler may post a semaphore, and little else.
sem_t signalled;

}  // namespace

std::stop_source& Stop() {
  static std::stop_source source;
  return source;
}

InterruptWatch::InterruptWatch() {
  sem_init(&signalled, 0, 0);
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { sem_post(&signalled); };
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN)
    sigaction(SIGHUP, &action, nullptr);  // Spares nohup.
  thread_ = std::jthread([](const std::stop_token& done) {
    while (sem_wait(&signalled) != 0) {
    }
    Stop().request_stop();
    if (!SleepFor(kLongestStopS, done)) return;
    pollfd room{STDERR_FILENO, POLLOUT, 0};
    if (poll(&room, 1, 0) > 0)
      std::fputs(
          "facetally: could not stop in time; a disk, a terminal or a locked gallery did not "
          "answer\n",
          stderr);
    std::_Exit(1);
  });
}

InterruptWatch::~InterruptWatch() { sem_post(&signalled); }

}  // namespace facetally::cli
