#pragma once

#include <atomic>
#include <chrono>
#include <limits>

namespace facetally::http {

inline constexpr int kSilenceS =
    5;  // A client that neither sends nor takes for so long is dropped.

// The time by which a client must have sent or taken what we are waiting for. A timeout for each
// read would not do, since a byte now and then meets that for ever.
class Deadline {
 public:
  // The client has a few seconds from now,
  void Start(double extra_s = 0) { at_s_ = Now() + kGraceS + extra_s; }
  // and more for the bytes that it moves.
  void Allow(std::int64_t bytes) { at_s_ = at_s_ + static_cast<double>(bytes) / kLeastBytesPerS; }
  // While it is the client that waits.
  void Lift() { at_s_ = std::numeric_limits<double>::infinity(); }

  // Any thread may call it.
  double seconds_left() const { return at_s_ - Now(); }

 private:
  static constexpr double kGraceS = 10;
  static constexpr double kLeastBytesPerS = 10'000;

  static double Now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
  }

  std::atomic<double> at_s_ = Now() + kGraceS;
};

}  // namespace facetally::http
