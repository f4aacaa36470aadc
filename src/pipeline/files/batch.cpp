#include "pipeline/files/batch.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

namespace facetally {
namespace {

constexpr std::size_t kPhotosInFlight = 16;

}  // namespace

void RunBatch(std::span<const Media> items, int threads, const Progress& progress,
              const BatchWork& work, const std::function<void(std::size_t)>& done) {
  const auto total = static_cast<double>(items.size());
  const auto finish = [&](std::size_t i) {
    progress(static_cast<double>(i + 1), total);  // First: a stopped clip looks like a short one.
    if (done) done(i);
  };
  std::size_t next = 0;
  const auto next_photo = [&](tbb::flow_control& flow) {
    if (next < items.size() && items[next].is_photo()) return next++;
    flow.stop();
    return next;
  };
  const auto work_on_photo = [&](std::size_t i) {
    work(i, NoProgress);
    return i;
  };

  tbb::task_arena arena(threads);
  for (; next < items.size(); ++next) {
    arena.execute([&] {
      using tbb::filter_mode;
      tbb::parallel_pipeline(
          kPhotosInFlight,
          tbb::make_filter<void, std::size_t>(filter_mode::serial_in_order, next_photo) &
              tbb::make_filter<std::size_t, std::size_t>(filter_mode::parallel, work_on_photo) &
              tbb::make_filter<std::size_t, void>(filter_mode::serial_in_order, finish));
    });
    if (next == items.size()) break;
    work(next, [&](double at, double length) {
      progress(static_cast<double>(next) + (length > 0 ? at / length : 0), total);
    });
    finish(next);
  }
}

}  // namespace facetally
