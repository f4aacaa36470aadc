#pragma once

#include <cxxabi.h>
#include <pybind11/pybind11.h>
#include <unistd.h>

#include <chrono>
#include <future>
#include <stop_token>

// Running the engine without Python's global lock. Nothing here lets one of our threads take it.
namespace facetally::python {

// Like pybind11's gil_scoped_release, which aborts when a daemon thread comes back to an
// interpreter that is exiting. Such a thread sleeps here instead, as it does from Python 3.14 on.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() {
    try {
      PyEval_RestoreThread(state_);
    } catch (const abi::__forced_unwind&) {
      while (true) pause();
    }
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

// Runs `work` on another thread, while this one lets Python handle signals. If a handler raises, as
// that of Ctrl-C does, the work is stopped through its token, and that exception goes on.
template <typename Work>
auto Interruptibly(const Work& work) {
  std::stop_source stop;
  auto result = std::async(std::launch::async, work, stop.get_token());
  const auto ready = [&] {
    const WithoutGil released;
    return result.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
  };
  while (!ready()) {
    if (PyErr_CheckSignals() == 0) continue;
    stop.request_stop();
    while (!ready()) {
    }
    throw pybind11::error_already_set();
  }
  return result.get();
}

}  // namespace facetally::python
