#include "media/input/stream_errors.h"

#include "media/ffmpeg_log.h"
#include "util/text.h"
#include "util/url.h"

namespace facetally {
namespace {

bool Mentions(const std::string& words, std::initializer_list<const char*> parts) {
  return std::ranges::any_of(parts, [text = Lower(words)](const char* part) {
    return text.find(part) != std::string::npos;
  });
}

}  // namespace

Error WhyStreamFailed(const std::string& url, const std::string& name, int status) {
  const ffmpeg::Remarks remarks = ffmpeg::TakeRemarks();
  const std::string scheme = url.substr(0, url.find(':'));
  const std::string words = WithoutUrlSecrets(OneLine(remarks.last_error));
  if (status == AVERROR_PROTOCOL_NOT_FOUND) {
    return BadInput(
        "cannot open the stream {}: this FFmpeg has no protocol '{}'; check its spelling, or let "
        "a relay such as mediamtx offer it as RTSP",
        name, scheme);
  }
  const bool refused = status == AVERROR_HTTP_UNAUTHORIZED || status == AVERROR_HTTP_FORBIDDEN;
  if (refused && remarks.asked_for_sha256) {
    return BadInput(
        "the stream {} asks for a SHA-256 digest, which FFmpeg cannot give it, so even the right "
        "password fails; set the camera's digest algorithm to MD5 alone, or relay it with mediamtx",
        name);
  }
  // RTMP has no status codes, and says so only in words.
  if (refused || (scheme.starts_with("rtmp") &&
                  Mentions(words, {"auth", "password", "credential", "denied", "rejected"}))) {
    return BadInput("the stream {} refused us{}; check the user and the password in its URL", name,
                    refused ? "" : " (" + words + ")");
  }
  if (Mentions(words, {"certificate", "'tls' on blacklist"})) {
    return BadInput(
        "the stream {} leads to a server that could not be verified ({}); give that server's own "
        "https, rtsps or rtmps address",
        name, words);
  }
  const std::string cause =
      status == AVERROR_EXIT ? "no answer in time" : ffmpeg::ErrorText(status);
  const bool adds = !words.empty() && status != AVERROR_EXIT && !words.ends_with(cause);
  // RTSP and HLS servers answer "not found" until somebody publishes; other web servers mean it.
  const bool plain_web = scheme.starts_with("http") && !name.ends_with(".m3u8");
  const bool wrong_page = status == AVERROR_HTTP_NOT_FOUND || status == AVERROR_INVALIDDATA;
  const bool hopeless =
      (plain_web && wrong_page) || status == AVERROR(EINVAL) || status == AVERROR_OPTION_NOT_FOUND;
  return MakeError(hopeless ? ErrorKind::kBadInput : ErrorKind::kOutage,
                   "cannot open the stream {}: {}{}; check the address, and that the server is up",
                   name, cause, adds ? " (" + words + ")" : "");
}

Error WhyStreamFailed(const std::string& name, const TlsFailure& failure) {
  if (failure.hopeless) return BadInput("cannot open the stream {}: {}", name, failure.reason);
  if (failure.pin.empty()) {
    return MakeError(ErrorKind::kOutage,
                     "cannot open the stream {}: {}; check the address, and that the server is up",
                     name, failure.reason);
  }
  return {ErrorKind::kBadInput,
          fmt::format("the stream {} could not be verified ({}), and was sent no password; if this "
                      "is your camera's own certificate, trust it for that camera alone with this "
                      "in the config file: stream: {{trust: [\"{}\"]}}",
                      name, failure.reason, failure.pin),
          {failure.pin}};
}

}  // namespace facetally
