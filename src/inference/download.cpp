#include "inference/download.h"

#include <cmath>

#include "inference/http_get.h"
#include "util/log.h"
#include "util/output_file.h"
#include "util/sha256.h"
#include "util/sleep.h"
#include "util/stopwatch.h"

namespace facetally {
namespace {

constexpr int kTries = 5;
constexpr int kTriesWithoutContact = 2;  // A machine that is offline should hear so soon.
constexpr double kLongestWaitS = 310;    // The hub counts requests in windows of five minutes.
constexpr double kWorthTellingS = 2;

// `progress` throws if the work is abandoned meanwhile.
void Pause(double seconds, const Progress& progress) {
  for (const Stopwatch watch; watch.seconds() < seconds;) {
    progress(0, 0);
    SleepFor(std::min(0.1, seconds), {});
  }
}

std::string GetPatiently(const std::string& url, const Progress& progress,
                         const DownloadOptions& options) {
  std::string bytes;
  for (int tries = 1;; ++tries) {
    const std::optional<GetFailure> failure = HttpGet(url, options.token, bytes, progress);
    if (!failure) return bytes;
    const std::string& reason = failure->reason;
    if (failure->wait_s > kLongestWaitS) {
      throw DownloadFailure(
          fmt::format("{}, and it asks for a wait of {:.0f} s", reason, failure->wait_s),
          failure->status);
    }
    if (!failure->may_pass) throw DownloadFailure(reason, failure->status);
    if (tries >= (failure->made_contact ? kTries : kTriesWithoutContact))
      throw DownloadFailure(fmt::format("{}, after {} tries", reason, tries), failure->status);
    const double pause_s = std::max(failure->wait_s, std::ldexp(options.first_pause_s, tries - 1));
    log::Write(pause_s >= kWorthTellingS ? LogLevel::kInfo : LogLevel::kDebug,
               fmt::format("The download failed ({}). Trying again in {:g} s.", reason, pause_s));
    Pause(pause_s, progress);
  }
}

}  // namespace

void Download(const std::string& url, const std::string& sha256,
              const std::filesystem::path& target, const Progress& progress,
              const DownloadOptions& options) {
  const std::string bytes = GetPatiently(url, progress, options);
  if (Sha256(bytes) != sha256) {
    throw BadInput(
        "the download of {} has the wrong SHA-256 and was discarded; check HF_ENDPOINT and any "
        "proxy, then try again",
        target.filename().string());
  }
  std::error_code reported_by_write;
  std::filesystem::create_directories(target.parent_path(), reported_by_write);
  if (const std::optional<Error> failure = FailureOf([&] { WriteFile(target, bytes); }))
    throw MakeError(ErrorKind::kCannotWrite, "{}, by setting XDG_CACHE_HOME", failure->what());
}

}  // namespace facetally
