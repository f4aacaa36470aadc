#include <csignal>
#include <exception>
#include <opencv2/core/utility.hpp>
#include <opencv2/core/utils/logger.hpp>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/interrupt.h"
#include "core/error.h"

int main(int argc, char** argv) {
  using namespace facetally;
  try {
    // A closed pipe or a full quota is a failed write, and the other outputs still get closed.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    cv::setNumThreads(1);  // The pipeline is parallel across frames and faces, which is faster.
    const cli::InterruptWatch watch;
    return cli::Dispatch(argc, argv);
  } catch (const UsageError& error) {
    cli::Complain(error.what());
    return 2;
  } catch (const std::exception& error) {
    cli::Complain(error.what());
    return 1;
  }
}
