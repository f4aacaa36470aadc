#include "pipeline/files/batch.h"

#include <doctest/doctest.h>

#include <atomic>
#include <numeric>

namespace facetally {

TEST_CASE("a batch finishes in order, and gives a clip the threads to itself") {
  std::vector<Media> items(40, {"array", Picture()});
  for (const int clip : {0, 17, 18, 39}) items[clip] = {"clip.mp4"};
  std::atomic<int> working = 0;
  std::atomic<bool> clip_had_company = false;
  std::vector<std::size_t> order;
  RunBatch(
      items, 4, NoProgress,
      [&](std::size_t i, const Progress& /*within*/) {
        if (++working > 1 && !items[i].picture) clip_had_company = true;
        --working;
      },
      [&](std::size_t i) { order.push_back(i); });
  std::vector<std::size_t> expected(items.size());
  std::iota(expected.begin(), expected.end(), 0);
  CHECK(order == expected);
  CHECK_FALSE(clip_had_company);
}

}  // namespace facetally
