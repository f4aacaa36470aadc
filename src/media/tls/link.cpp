#include "media/tls/link.h"

#include <fmt/ranges.h>
#include <openssl/err.h>
#include <openssl/http.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <poll.h>

#include <array>
#include <cstring>

#include "util/addresses.h"
#include "util/installation.h"
#include "util/stopwatch.h"
#include "util/text.h"

extern "C" {
#include <libavformat/avformat.h>
}

namespace facetally {
namespace {

constexpr double kNextAddressS = 2;  // Of silence, if the host has another.
constexpr int kProxyAnswerS = 5;
constexpr int kStopCheckMs = 25;

// The first cause in this thread's queue of errors.
std::string OpenSslWords() {
  const unsigned long code = ERR_get_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(code)) return std::strerror(ERR_GET_REASON(code));
  const char* words = ERR_reason_error_string(code);
  return words != nullptr ? words : "it does not answer";
}

std::string Sha256Of(const X509* certificate) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  X509_digest(certificate, EVP_sha256(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

bool FileHolds(const std::string& file, const X509* certificate) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> text(BIO_new_file(file.c_str(), "r"), BIO_free);
  while (text) {
    const std::unique_ptr<X509, decltype(&X509_free)> next(
        PEM_read_bio_X509(text.get(), nullptr, nullptr, nullptr), X509_free);
    if (!next) break;
    if (X509_cmp(next.get(), certificate) == 0) return true;
  }
  return false;
}

bool LoadAuthorities(SSL_CTX* context, const std::string& file) {
  if (!file.empty()) return SSL_CTX_load_verify_file(context, file.c_str()) == 1;
  if (SSL_CTX_load_verify_file(context, AuthoritiesFile().c_str()) != 1)
    SSL_CTX_set_default_verify_file(context);
  return SSL_CTX_set_default_verify_dir(context) == 1 &&
         SSL_CTX_load_verify_dir(context, kAuthoritiesFolder) == 1;
}

bool IsAddress(const std::string& host) { return FitsPattern(R"(^[\d.]+\z|:)", host); }

// Many a home's authority writes an address as if it were a name.
bool IsFor(X509* certificate, const std::string& host) {
  const unsigned flags =
      IsAddress(host) ? X509_CHECK_FLAG_NO_WILDCARDS : X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS;
  // To OpenSSL, a leading dot stands for any name under the rest.
  return X509_check_ip_asc(certificate, host.c_str(), 0) == 1 ||
         (!host.starts_with('.') &&
          X509_check_host(certificate, host.data(), host.size(), flags, nullptr) == 1);
}

// They are written in either case, and with or without colons.
std::vector<std::string> PinnedDigests(const TlsServer& server, const TlsTrust& trust) {
  const std::string start = Lower(server.HostAndPort()) + "=";
  std::vector<std::string> digests;
  for (const std::string& pin : trust.pins) {
    if (Lower(pin).starts_with(start))
      digests.push_back(Lower(Replaced(pin.substr(start.size()), ":", "")));
  }
  return digests;
}

}  // namespace

std::string TlsServer::HostAndPort() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                             : fmt::format("[{}]:{}", host, port);
}

TlsLink::TlsLink(std::stop_token stop)
    : stop_(std::move(stop)), connection_(nullptr, BIO_free), session_(nullptr, SSL_free) {}

int TlsLink::socket() const { return static_cast<int>(BIO_get_fd(connection_.get(), nullptr)); }

std::optional<TlsFailure> TlsLink::Connect(const TlsServer& server) {
  const std::vector<std::string> addresses = AddressesOf(server.host);
  TlsFailure failure{"its host's name is not known"};
  for (const std::string& address : addresses) {
    connection_.reset(BIO_new_connect(TlsServer{address, server.port}.HostAndPort().c_str()));
    BIO_set_conn_mode(connection_.get(), BIO_SOCK_NONBLOCK | BIO_SOCK_NODELAY);
    const Stopwatch watch;
    const auto patient = [&] {
      return !stop_.stop_requested() &&
             (&address == &addresses.back() || watch.seconds() < kNextAddressS);
    };
    long status = BIO_do_connect(connection_.get());
    while (status <= 0 && BIO_should_retry(connection_.get()) != 0 && patient()) {
      if (pollfd ready{socket(), POLLOUT, 0}; poll(&ready, 1, kStopCheckMs) > 0)
        status = BIO_do_connect(connection_.get());
    }
    if (status > 0) return std::nullopt;
    failure = {OpenSslWords()};
  }
  return failure;
}

std::optional<TlsFailure> TlsLink::ConnectThrough(const char* proxy, const TlsServer& server) {
  std::array<char, 1024> login{};
  std::array<char, 1024> host{};
  int port = 0;
  av_url_split(nullptr, 0, login.data(), login.size(), host.data(), host.size(), &port, nullptr, 0,
               proxy);
  if (std::optional<TlsFailure> failure = Connect({host.data(), port < 0 ? 80 : port}))
    return TlsFailure{"the proxy: " + failure->reason};
  char* password = std::strchr(login.data(), ':');
  if (password != nullptr) *password++ = '\0';
  if (OSSL_HTTP_proxy_connect(connection_.get(), server.host.c_str(),
                              std::to_string(server.port).c_str(),
                              login.front() != '\0' ? login.data() : nullptr, password,
                              kProxyAnswerS, nullptr, nullptr) == 1)
    return std::nullopt;
  return TlsFailure{"the proxy does not connect us"};
}

std::optional<TlsFailure> TlsLink::Open(const TlsServer& server, const TlsTrust& trust) {
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context(SSL_CTX_new(TLS_client_method()),
                                                                  SSL_CTX_free);
  if (PinnedDigests(server, trust).empty() && !LoadAuthorities(context.get(), trust.ca_file))
    return TlsFailure{fmt::format("no certificate in PEM form can be read from {}", trust.ca_file),
                      "", true};
  // FFmpeg takes `http_proxy` for HTTPS too.
  const char* proxy =
      server.web ? OSSL_HTTP_adapt_proxy(nullptr, nullptr, server.host.c_str(), /*use_ssl=*/0)
                 : nullptr;
  if (auto failure = proxy != nullptr ? ConnectThrough(proxy, server) : Connect(server))
    return failure;

  session_.reset(SSL_new(context.get()));
  SSL* session = session_.get();
  SSL_set_fd(session, socket());
  if (!IsAddress(server.host)) SSL_set_tlsext_host_name(session, server.host.c_str());
  ERR_clear_error();
  for (int status = 0; (status = SSL_connect(session)) != 1;) {
    if (!Await(status)) return TlsFailure{"TLS failed: " + OpenSslWords()};
  }
  return Check(server, trust);
}

// The handshake has proved that the server holds this certificate's key, and has noted what the
// authorities make of it.
std::optional<TlsFailure> TlsLink::Check(const TlsServer& server, const TlsTrust& trust) const {
  X509* certificate = SSL_get0_peer_certificate(session_.get());
  if (certificate == nullptr) return TlsFailure{"it shows no certificate"};
  const std::string digest = Sha256Of(certificate);
  const auto refusal = [&](const char* reason) {
    return TlsFailure{reason, server.HostAndPort() + "=" + digest};
  };
  if (const std::vector<std::string> pinned = PinnedDigests(server, trust); !pinned.empty()) {
    if (std::ranges::count(pinned, digest) > 0) return std::nullopt;
    return refusal("its certificate is not the one that you trusted");
  }
  if (trust.ca_file_is_own && FileHolds(trust.ca_file, certificate)) return std::nullopt;
  if (const long decision = SSL_get_verify_result(session_.get()); decision != X509_V_OK)
    return refusal(X509_verify_cert_error_string(decision));
  if (!IsFor(certificate, server.host)) return refusal("its certificate is for another host");
  return std::nullopt;
}

bool TlsLink::Await(int status) const {
  const int need = SSL_get_error(session_.get(), status);
  if (need != SSL_ERROR_WANT_READ && need != SSL_ERROR_WANT_WRITE) return false;
  pollfd ready{socket(), static_cast<short>(need == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT), 0};
  poll(&ready, 1, kStopCheckMs);
  return !stop_.stop_requested();
}

std::optional<std::string> TlsLink::Read() {
  std::array<char, SSL3_RT_MAX_PLAIN_LENGTH> record;  // NOLINT: SSL_read fills it.
  ERR_clear_error();
  const int size = SSL_read(session_.get(), record.data(), record.size());
  if (size > 0) return std::string(record.data(), size);
  const int need = SSL_get_error(session_.get(), size);
  if (need == SSL_ERROR_WANT_READ || need == SSL_ERROR_WANT_WRITE) return "";
  return std::nullopt;
}

bool TlsLink::Write(std::string_view bytes) {
  ERR_clear_error();
  while (true) {
    const int status = SSL_write(session_.get(), bytes.data(), static_cast<int>(bytes.size()));
    if (status > 0) return true;
    if (!Await(status)) return false;
  }
}

}  // namespace facetally
