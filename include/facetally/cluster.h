#pragma once

#include <cstddef>
#include <memory>
#include <stop_token>
#include <string>

#include "facetally/archive.h"
#include "facetally/export.h"

// Indexing on other machines. Tasks and results are bytes, which a scheduler of the caller's
// carries. The Python package does so with Dask.
namespace facetally {

// The files that an Engine has yet to index, as a task for each, or for each part of a long one.
// One thread at a time.
class FACETALLY_API IndexJob {
 public:
  std::size_t size() const;
  std::string Task(std::size_t task) const;

  // Each task needs one of these two, in any order; a second answer is ignored. Files are stored
  // in the order of their tasks, each as soon as it and all before it are whole.
  void Store(std::size_t task, const std::string& result);
  void Fail(std::size_t task, const std::string& cause);

  // Names and groups the new tracks.
  IndexReport Finish();

 private:
  friend class Engine;
  struct State;
  std::shared_ptr<State> state_;
};

// Does tasks, each on one thread, with no gallery. Any number of threads may call it. It takes its
// pack from FACETALLY_MODELS, or else finds the one that the task names. It turns OpenCV's own
// threads off for the process, since they would spin on the cores of the other workers.
class FACETALLY_API IndexWorker {
 public:
  explicit IndexWorker(int tasks_at_once = 1);

  // Throws kUnfitWorker or kUnseenFile if the task is for another worker to do. That a file is bad
  // is a result.
  std::string Read(const std::string& task, const std::stop_token& stop = {}) const;

 private:
  std::shared_ptr<class TaskReader> reader_;
};

}  // namespace facetally
