#pragma once

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <cstddef>

#include "util/hand_over.h"

namespace facetally {

// A parallel loop inside a pipeline stage. Without isolation, a thread that waits for the loop
// could take up the pipeline's input, and block there with this frame unfinished.
template <typename Body>
void IsolatedFor(std::size_t count, const Body& body) {
  if (count == 0) return;
  if (count == 1) return body(0);
  HandOver begun;
  HandOver done;
  const auto step = [&](std::size_t i) {
    begun.Take();
    body(i);
    done.Give();
  };
  begun.Give();
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, step); });
  done.Take();
}

}  // namespace facetally
