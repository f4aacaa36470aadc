// OpenVINO binds the thread that runs a network to a core of its choosing, and for every
// single-threaded network it chooses the first. All our threads would then share one core. OpenCV
// offers no way to turn that off, so the program's own definition of the call takes the place of
// the C library's. Limits set from outside, as by taskset, still hold.

#include <sched.h>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int sched_setaffinity(pid_t /*pid*/, size_t /*size*/,
                                 const cpu_set_t* /*cores*/) noexcept {
  return 0;
}
