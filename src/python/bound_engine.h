#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <deque>
#include <mutex>
#include <type_traits>

#include "facetally/facetally.h"
#include "python/gil.h"

// What the files of the bindings share.
namespace facetally::python {

namespace py = pybind11;
using Stop = const std::stop_token&;

// What our threads have to say waits here until Python asks. Past the limit the oldest is lost.
template <typename T>
class Outbox {
 public:
  void Add(T item) {
    const std::scoped_lock lock(mutex_);
    items_.push_back(std::move(item));
    if (items_.size() > kLimit) items_.pop_front();
  }

  std::deque<T> Take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(items_, {});
  }

 private:
  static constexpr std::size_t kLimit = 1000;
  std::mutex mutex_;
  std::deque<T> items_;
};

struct BoundEngine {
  explicit BoundEngine(EngineOptions options) : engine(KeepingWarnings(std::move(options))) {}

  EngineOptions KeepingWarnings(EngineOptions options) const {
    options.on_warning = [box = warnings](const Warning& warning) { box->Add(warning); };
    return options;
  }

  // Calls a method of the engine interruptibly, with the stop token last if it takes one.
  template <typename Method, typename... Args>
  auto Call(Method method, const Args&... args) {
    return Interruptibly([&]([[maybe_unused]] Stop stop) {
      if constexpr (std::is_invocable_v<Method, Engine&, const Args&..., Stop>) {
        return (engine.*method)(args..., stop);
      } else {
        return (engine.*method)(args...);
      }
    });
  }

  std::shared_ptr<Outbox<Warning>> warnings = std::make_shared<Outbox<Warning>>();
  Engine engine;
};

template <typename Items, typename Convert>
py::list ListOf(const Items& items, const Convert& convert) {
  py::list list;
  for (const auto& item : items) list.append(convert(item));
  return list;
}

inline py::tuple AsTuple(const Person& person) {
  return py::make_tuple(person.id, person.name, person.samples);
}

inline py::tuple AsTuple(const Enrollment& done) {
  return py::make_tuple(AsTuple(done.person), done.added);
}

inline py::tuple AsTuple(const IndexReport& report) {
  return py::make_tuple(report.indexed, report.known, report.failed, report.tracks);
}

void BindArchive(py::class_<BoundEngine>& engine);
void BindCluster(py::module_& module, py::class_<BoundEngine>& engine);

}  // namespace facetally::python
