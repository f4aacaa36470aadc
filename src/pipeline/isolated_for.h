#pragma once

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <cstddef>

namespace facetally {

// A parallel loop inside a pipeline stage. Without isolation, a thread that waits for the loop
// could take up the pipeline's input, and block there with this frame unfinished.
template <typename Body>
void IsolatedFor(std::size_t count, const Body& body) {
  if (count == 0) return;
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, body); });
}

}  // namespace facetally
