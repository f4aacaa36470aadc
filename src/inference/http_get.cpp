#include "inference/http_get.h"

#include <curl/curl.h>

#include <array>
#include <cstdlib>
#include <memory>

#include "util/curl_trust.h"
#include "util/log.h"
#include "util/text.h"
#include "util/url.h"

namespace facetally {
namespace {

constexpr std::size_t kMaxBytes = 512U << 20U;
constexpr long kPatienceS = 20;
constexpr long kLeastBytesPerS = 500;

struct Attempt {
  CURL* curl;
  const std::string& token;
  std::string& bytes;
  const Progress& progress;
  std::optional<std::size_t> resumed_at{};  // Set by the first data.
  std::exception_ptr abandoned{};           // Thrown by `progress`; it cannot pass through libcurl.
};

int StatusOf(CURL* curl) {
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  return static_cast<int>(status);
}

// Of the last reply; empty if it has none.
std::string HeaderOf(CURL* curl, const char* name) {
  curl_header* header = nullptr;
  return curl_easy_header(curl, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK ? header->value
                                                                                 : "";
}

std::size_t OnData(char* data, std::size_t /*size*/, std::size_t count, void* user) {
  auto& attempt = *static_cast<Attempt*>(user);
  if (!attempt.resumed_at) {
    if (StatusOf(attempt.curl) != 206) attempt.bytes.clear();
    attempt.resumed_at = attempt.bytes.size();
  }
  if (attempt.bytes.size() + count > kMaxBytes) return 0;
  attempt.bytes.append(data, count);
  return count;
}

int OnProgress(void* user, curl_off_t total, curl_off_t done, curl_off_t /*up_total*/,
               curl_off_t /*up_done*/) {
  auto& attempt = *static_cast<Attempt*>(user);
  const auto before = static_cast<double>(attempt.resumed_at.value_or(0));
  try {
    attempt.progress(before + static_cast<double>(done),
                     total > 0 ? before + static_cast<double>(total) : 0);
    return 0;
  } catch (...) {
    attempt.abandoned = std::current_exception();
    return 1;
  }
}

// Only curl's own remarks, and not those that repeat the headers of HTTP/2, which hold secrets.
int OnRemark(CURL* /*curl*/, curl_infotype type, char* text, std::size_t size, void* user) {
  const std::string& token = static_cast<Attempt*>(user)->token;
  const std::string_view remark(text, size);
  if (type == CURLINFO_TEXT && remark.find("[:path") == std::string_view::npos &&
      (token.empty() || remark.find(token) == std::string_view::npos)) {
    log::Debug("curl", "{}", remark);
  }
  return 0;
}

// The hub tells the seconds until its limit resets as in `RateLimit: "resolvers";r=0;t=55`.
double WaitAskedFor(CURL* curl, int status) {
  curl_off_t seconds = 0;
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &seconds);
  const std::string limit = Replaced(HeaderOf(curl, "RateLimit"), " ", "");
  const std::size_t reset = limit.find(";t=");
  if (seconds == 0 && status == 429 && reset != std::string::npos)
    seconds = std::strtol(limit.c_str() + reset + 3, nullptr, 10);
  return static_cast<double>(seconds);
}

GetFailure Refused(CURL* curl) {
  const int status = StatusOf(curl);
  const std::string words = Printable(HeaderOf(curl, "X-Error-Message").substr(0, 200));
  return {.reason = fmt::format("HTTP {}{}{}", status, words.empty() ? "" : ": ", words),
          .status = status,
          .may_pass = status == 408 || status == 416 || status == 429 || status >= 500,
          .wait_s = WaitAskedFor(curl, status)};
}

GetFailure Broken(CURLcode result, const std::string& words) {
  GetFailure failure{WithoutUrlSecrets(words.empty() ? curl_easy_strerror(result) : words)};
  switch (result) {
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_GOT_NOTHING:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_PARTIAL_FILE:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
      failure.may_pass = true;
      break;
    case CURLE_PEER_FAILED_VERIFICATION:
      failure.reason += "; behind a proxy, name its certificate in SSL_CERT_FILE";
      break;
    default:
      break;
  }
  return failure;
}

}  // namespace

std::optional<GetFailure> HttpGet(const std::string& url, const std::string& token,
                                  std::string& bytes, const Progress& progress) {
  std::array<char, CURL_ERROR_SIZE> words{};
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> owner(curl_easy_init(),
                                                                  curl_easy_cleanup);
  CURL* curl = owner.get();
  Attempt attempt{curl, token, bytes, progress};
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "facetally/" FACETALLY_VERSION);
  TrustAuthorities(curl);
  if (const char* file = std::getenv("CURL_CA_BUNDLE"); file != nullptr && *file != '\0')
    curl_easy_setopt(curl, CURLOPT_CAINFO, file);
  if (!token.empty()) {  // libcurl keeps it from any other host, port or scheme.
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, token.c_str());
  }
  if (!bytes.empty())
    curl_easy_setopt(curl, CURLOPT_RANGE, fmt::format("{}-", bytes.size()).c_str());
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, kPatienceS);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, kLeastBytesPerS);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, kPatienceS);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, OnData);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &attempt);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, OnProgress);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &attempt);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);  // The signal handlers are the host's.
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, words.data());
  curl_easy_setopt(curl, CURLOPT_DEBUGFUNCTION, OnRemark);
  curl_easy_setopt(curl, CURLOPT_DEBUGDATA, &attempt);
  curl_easy_setopt(curl, CURLOPT_VERBOSE, log::Wants(LogLevel::kDebug) ? 1L : 0L);

  const CURLcode result = curl_easy_perform(curl);
  curl_easy_setopt(curl, CURLOPT_VERBOSE, 0L);  // `attempt` ends before the handle does.
  if (attempt.abandoned) std::rethrow_exception(attempt.abandoned);
  if (result == CURLE_OK) return std::nullopt;
  if (result == CURLE_HTTP_RETURNED_ERROR) {
    if (StatusOf(curl) == 416) bytes.clear();
    return Refused(curl);
  }
  GetFailure failure = Broken(result, words.data());
  long sent = 0;
  curl_easy_getinfo(curl, CURLINFO_REQUEST_SIZE, &sent);
  failure.made_contact = sent > 0 || result == CURLE_SSL_CONNECT_ERROR;
  return failure;
}

}  // namespace facetally
