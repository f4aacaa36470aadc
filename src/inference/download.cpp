#include "inference/download.h"

#include <curl/curl.h>
#include <glib.h>

#include <exception>
#include <memory>

#include "core/log.h"
#include "core/sha256.h"

namespace facetally {
namespace {

constexpr std::size_t kMaxBytes = 512U << 20U;
constexpr long kPatienceS = 20;

struct Transfer {
  const Progress& progress;
  std::string bytes;
  std::exception_ptr abandoned;  // Thrown by `progress`; it cannot pass through libcurl.
};

std::size_t OnData(char* data, std::size_t /*size*/, std::size_t count, void* user) {
  std::string& bytes = static_cast<Transfer*>(user)->bytes;
  if (bytes.size() + count > kMaxBytes) return 0;
  bytes.append(data, count);
  return count;
}

int OnProgress(void* user, curl_off_t total, curl_off_t done, curl_off_t /*up_total*/,
               curl_off_t /*up_done*/) {
  auto& transfer = *static_cast<Transfer*>(user);
  try {
    transfer.progress(static_cast<double>(done), static_cast<double>(total));
    return 0;
  } catch (...) {
    transfer.abandoned = std::current_exception();
    return 1;
  }
}

// Only curl's own remarks: headers and data may hold secrets.
int OnRemark(CURL* /*curl*/, curl_infotype type, char* text, std::size_t size, void* /*user*/) {
  if (type == CURLINFO_TEXT) log::Debug("curl", "{}", std::string_view(text, size));
  return 0;
}

std::string Get(const std::string& url, const Progress& progress) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> owner(curl_easy_init(),
                                                                  curl_easy_cleanup);
  CURL* curl = owner.get();
  Transfer transfer{progress, {}, nullptr};
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  // conda-forge's libcurl would not otherwise trust what the system trusts, such as a proxy.
  curl_easy_setopt(curl, CURLOPT_CAPATH, "/etc/ssl/certs");
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, kPatienceS);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, kPatienceS);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, OnData);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, OnProgress);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);  // The signal handlers are the host's.
  curl_easy_setopt(curl, CURLOPT_DEBUGFUNCTION, OnRemark);
  curl_easy_setopt(curl, CURLOPT_VERBOSE, log::Wants(LogLevel::kDebug) ? 1L : 0L);

  const CURLcode result = curl_easy_perform(curl);
  if (transfer.abandoned) std::rethrow_exception(transfer.abandoned);
  if (result == CURLE_OK) return std::move(transfer.bytes);
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  throw MakeError(ErrorKind::kHubUnreachable, "{}",
                  result == CURLE_HTTP_RETURNED_ERROR ? fmt::format("HTTP {}", status)
                                                      : curl_easy_strerror(result));
}

}  // namespace

void Download(const std::string& url, const std::string& sha256,
              const std::filesystem::path& target, const Progress& progress) {
  const std::string bytes = Get(url, progress);
  if (Sha256(bytes) != sha256) {
    throw BadInput(
        "the download of {} has the wrong SHA-256 and was discarded; check HF_ENDPOINT and any "
        "proxy, then try again",
        target.filename().string());
  }
  // g_file_set_contents writes a temporary file and renames it.
  if (g_mkdir_with_parents(target.parent_path().c_str(), 0755) != 0 ||
      g_file_set_contents(target.c_str(), bytes.data(), std::ssize(bytes), nullptr) == 0) {
    throw MakeError(ErrorKind::kCannotWrite,
                    "cannot write {}; free some space, or set XDG_CACHE_HOME", target.string());
  }
}

}  // namespace facetally
