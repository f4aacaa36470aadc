#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <opencv2/core/utility.hpp>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include "cli/advice.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/interrupt.h"
#include "util/error.h"

namespace {

int RunProgram(int argc, char** argv) {
  using namespace facetally;
  try {
    // A closed pipe or a full quota is a failed write, and the other outputs still get closed.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    // OpenCV has no plug-ins that we use, and would look through all of its folder for them.
    setenv("OPENCV_CORE_PLUGIN_PATH", "/dev/null", 0);
    cv::setNumThreads(1);  // The pipeline is parallel across frames and faces, which is faster.
    const cli::InterruptWatch watch;
    return cli::Dispatch(argc, argv);
  } catch (const std::exception& error) {
    cli::Complain(cli::Explained(error));
    return KindOfError(error) == ErrorKind::kInvalidArgument ? 2 : 1;
  }
}

}  // namespace

// The libraries' own destructors are not run. The networks are still loaded, and OpenVINO's would
// free what its threads may be using.
int main(int argc, char** argv) {
  const int status = RunProgram(argc, argv);
  std::fflush(nullptr);
#ifdef __SANITIZE_ADDRESS__
  __lsan_do_leak_check();
#endif
  std::_Exit(status);
}
