#include "media/input/read_ahead.h"

#include <doctest/doctest.h>

#include <thread>

#include "support/blank_source.h"
#include "util/sleep.h"

namespace facetally {

using test::BlankSource;

TEST_CASE("reading ahead gives every frame in order, and then the failure") {
  ReadAhead file(std::make_unique<BlankSource>(100, BlankSource::Ending::kFail), {});
  for (int i = 0; i < 100; ++i) CHECK(file.Read().value_or(Frame()).moment.frame == i);
  CHECK_THROWS_WITH(file.Read(), "the source failed");
}

TEST_CASE("damage that lies ahead is told only once the reader has got there") {
  ReadAhead file(std::make_unique<BlankSource>(2, BlankSource::Ending::kEnd), {});
  CHECK(file.Read());
  CHECK_FALSE(file.damage());
  CHECK(file.Read());
  CHECK_FALSE(file.Read());
  CHECK(file.damage() == "it is black");
}

TEST_CASE("reading ahead holds few frames, and fewer large ones") {
  for (const auto& [side, held] : {std::pair(64, 32), std::pair(1500, 4)}) {
    auto owned =
        std::make_unique<BlankSource>(1000, BlankSource::Ending::kEnd, cv::Size(side, side));
    const BlankSource& source = *owned;
    ReadAhead file(std::move(owned), {});
    CHECK(file.Read());
    while (source.given() <= held) std::this_thread::yield();
    SleepFor(0.05, {});
    CHECK(source.given() == held + 1);
  }
}

TEST_CASE("closing or stopping ends a read ahead that waits") {
  for (const bool close : {true, false}) {
    std::stop_source stop;
    ReadAhead file(std::make_unique<BlankSource>(0, BlankSource::Ending::kBlock), stop.get_token());
    const std::jthread other([&] {
      SleepFor(0.02, {});
      close ? file.Close() : static_cast<void>(stop.request_stop());
    });
    CHECK_FALSE(file.Read());
  }
}

}  // namespace facetally
