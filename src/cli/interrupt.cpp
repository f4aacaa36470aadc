#include "cli/interrupt.h"

#include <semaphore.h>

#include <csignal>

namespace facetally::cli {
namespace {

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
  thread_ = std::jthread([] {
    while (sem_wait(&signalled) != 0) {
    }
    Stop().request_stop();
  });
}

InterruptWatch::~InterruptWatch() { sem_post(&signalled); }

}  // namespace facetally::cli
