#include "media/tls/relay.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <future>
#include <map>

#include "util/error.h"
#include "util/sleep.h"
#include "util/text.h"

extern "C" {
#include <libavformat/avformat.h>
}

namespace facetally {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr std::size_t kLongestHead = 65536;
constexpr int kIdleCheckMs = 100;

// A URL as FFmpeg reads it. An AES key's "crypto+" stays in front of the scheme.
struct UrlParts {
  explicit UrlParts(const std::string& url) {
    const bool wrapped = url.starts_with("crypto+") || url.starts_with("crypto:");
    wrapper = url.substr(0, wrapped ? std::strlen("crypto+") : 0);
    const std::array fields{&scheme, &login, &host, &path};
    for (std::string* field : fields) field->resize(url.size() + 1);
    const auto size = static_cast<int>(url.size() + 1);
    av_url_split(scheme.data(), size, login.data(), size, host.data(), size, &port, path.data(),
                 size, url.c_str() + wrapper.size());
    for (std::string* field : fields) field->resize(field->find('\0'));
  }

  std::string wrapper, scheme, login, host, path;
  int port = -1;
};

void SendAll(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0) return;
    bytes.remove_prefix(sent);
  }
}

// What has come, without waiting. Nothing at the end.
std::optional<std::string> Receive(int socket) {
  std::array<char, 16384> bytes;  // NOLINT: recv fills it.
  const ssize_t size = recv(socket, bytes.data(), bytes.size(), MSG_DONTWAIT);
  if (size > 0) return std::string(bytes.data(), size);
  return size < 0 && errno == EAGAIN ? std::optional<std::string>("") : std::nullopt;
}

std::string WithOwnHost(const std::string& request, int relay_port, const TlsServer& server) {
  const std::string own = server.HostAndPort();
  return Replaced(
      request, fmt::format("\r\nHost: {}:{}\r\n", kLoopback, relay_port),
      fmt::format("\r\nHost: {}\r\n", server.port == 443 ? own.substr(0, own.rfind(':')) : own));
}

// The library takes every server for 127.0.0.1, and would drop a cookie of another domain.
std::string WithoutCookieDomains(std::string head) {
  constexpr std::string_view kDomain = "domain=";
  for (std::size_t line = 0;
       (line = Lower(head).find("\nset-cookie:", line)) != std::string::npos;) {
    const std::size_t end = head.find_first_of("\r\n", ++line);
    const std::size_t domain = Lower(head).find(kDomain, head.find(';', line));
    if (domain >= end) continue;
    const std::size_t from = head.rfind(';', domain);
    head.erase(from, head.find_first_of(";\r\n", domain) - from);
  }
  return head;
}

// Any user of the machine can connect to a port on loopback.
bool IsFromThisProcess(int client) {
  const auto end_of = [](int socket, decltype(&getsockname) ask) {
    sockaddr_in address{};
    socklen_t size = sizeof address;
    const bool known = ask(socket, reinterpret_cast<sockaddr*>(&address), &size) == 0 &&
                       address.sin_family == AF_INET;
    return known ? std::optional(std::pair(address.sin_addr.s_addr, address.sin_port))
                 : std::nullopt;
  };
  const auto peer = end_of(client, getpeername);
  std::error_code failure;
  for (std::filesystem::directory_iterator entry("/proc/self/fd", failure), end;
       peer && !failure && entry != end; entry.increment(failure)) {
    if (end_of(std::stoi(entry->path().filename()), getsockname) == peer) return true;
  }
  return false;
}

}  // namespace

TlsRelay::~TlsRelay() {
  std::unique_lock lock(mutex_);
  closing_.request_stop();
  lock.unlock();
  for (const Entrance& entrance : entrances_) shutdown(entrance.socket, SHUT_RDWR);
  for (Entrance& entrance : entrances_) {
    entrance.thread.join();
    close(entrance.socket);
  }
}

int TlsRelay::PortFor(const TlsServer& server) {
  const std::scoped_lock lock(mutex_);
  if (closing_.stop_requested()) return 0;
  const auto known = std::ranges::find(entrances_, server, &Entrance::server);
  if (known != entrances_.end()) return known->port;
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  auto* any = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  const int socket = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (bind(socket, any, size) != 0 || listen(socket, SOMAXCONN) != 0 ||
      getsockname(socket, any, &size) != 0) {
    failure_ = {fmt::format("cannot listen on loopback: {}", std::strerror(errno))};
    close(socket);
    return 0;  // To which nobody can connect.
  }
  Entrance& entrance = entrances_.emplace_back(Entrance{server, socket, ntohs(address.sin_port)});
  entrance.thread = std::jthread([this, &entrance] { Accept(entrance); });
  return entrance.port;
}

std::string TlsRelay::Route(const std::string& url) {
  static const std::map<std::string, std::pair<const char*, int>> kPlainAndUsualPort{
      {"https", {"http", 443}},
      {"rtsps", {"rtsp", 322}},
      {"rtmps", {"rtmp", 443}},
      {"tls", {"tcp", 443}}};
  const UrlParts parts(url);
  const auto kind = kPlainAndUsualPort.find(Lower(parts.scheme));
  if (kind == kPlainAndUsualPort.end()) return url;
  const auto [plain, usual_port] = kind->second;
  const int port =
      PortFor({parts.host, parts.port < 0 ? usual_port : parts.port, kind->first == "https"});
  return fmt::format("{}{}://{}{}{}:{}{}", parts.wrapper, plain, parts.login,
                     parts.login.empty() ? "" : "@", kLoopback, port, parts.path);
}

bool TlsRelay::Carries(const std::string& url) const {
  const UrlParts parts(url);
  const std::scoped_lock lock(mutex_);
  return parts.host == kLoopback && std::ranges::count(entrances_, parts.port, &Entrance::port) > 0;
}

std::optional<TlsFailure> TlsRelay::TakeFailure() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(failure_, std::nullopt);
}

void TlsRelay::Accept(const Entrance& entrance) {
  sigset_t all;  // OpenSSL's writes can raise SIGPIPE. The threads below inherit this.
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  std::list<std::future<void>> passing;
  while (!closing_.stop_requested()) {
    const int client = accept4(entrance.socket, nullptr, nullptr, SOCK_CLOEXEC);
    if (client < 0) {
      SleepFor(kIdleCheckMs / 1000.0, closing_.get_token());
      continue;
    }
    if (!IsFromThisProcess(client)) {
      close(client);
      continue;
    }
    passing.remove_if([](const std::future<void>& work) {
      return work.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    passing.push_back(std::async(std::launch::async, [this, client, &entrance] {
      Pass(client, entrance);
      close(client);
    }));
  }
}

void TlsRelay::Pass(int client, const Entrance& entrance) {
  const int on = 1;
  setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  const std::stop_callback wake(closing_.get_token(), [client] { shutdown(client, SHUT_WR); });
  TlsLink link(closing_.get_token());
  if (std::optional<TlsFailure> failure = link.Open(entrance.server, trust_)) {
    const std::scoped_lock lock(mutex_);
    failure_ = std::move(failure);
    return;
  }
  std::optional<std::string> head;  // Of the reply to an HTTP request, until it is whole.
  for (bool last = false; !last;) {
    last = closing_.stop_requested();
    std::optional<std::string> sent = Receive(client);
    if (!sent) return;
    if (entrance.server.web && !sent->empty()) {
      sent = WithOwnHost(*sent, entrance.port, entrance.server);
      head.emplace();
    }
    if (!sent->empty() && !link.Write(*sent)) return;

    std::optional<std::string> heard = link.Read();
    if (!heard) return;
    if (heard->empty()) {
      std::array ends{pollfd{client, POLLIN, 0}, pollfd{link.socket(), POLLIN, 0}};
      poll(ends.data(), ends.size(), kIdleCheckMs);
      continue;
    }
    if (!entrance.server.web && heard->starts_with("RTSP/1.0 3")) {
      const std::scoped_lock lock(mutex_);
      failure_ = {.reason =
                      "it redirects, which would take the password to a server that is not "
                      "checked; give that server's address instead",
                  .hopeless = true};
      return;
    }
    if (head) {
      *head += *heard;
      const std::size_t end = std::min(head->find("\n\r\n"), head->find("\n\n"));
      if (end == std::string::npos && head->size() < kLongestHead) continue;
      heard = Rerouted(WithoutCookieDomains(head->substr(0, end))) +
              head->substr(std::min(end, head->size()));
      head.reset();
    }
    SendAll(client, *heard);  // If the library has left, its last words are still to be passed on.
  }
}

std::string TlsRelay::Rerouted(std::string head) {
  constexpr std::string_view kField = "\nlocation:";
  const std::size_t field = Lower(head).find(kField);
  if (field == std::string::npos) return head;
  const std::size_t start =
      std::min(head.find_first_not_of(" \t", field + kField.size()), head.size());
  const std::string target = head.substr(start, head.find_first_of("\r\n", start) - start);
  return head.replace(start, target.size(),
                      Route(target.starts_with("//") ? "https:" + target : target));
}

}  // namespace facetally
