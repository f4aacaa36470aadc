#include "inference/download.h"

#include <doctest/doctest.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <thread>
#include <vector>

#include "support/scratch.h"
#include "util/sha256.h"

namespace facetally {
namespace {

// Answers one connection on loopback with each of the given responses, byte for byte.
class CannedServer {
 public:
  explicit CannedServer(std::vector<std::string> responses) {
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    socklen_t size = sizeof address;
    REQUIRE(bind(listener_, reinterpret_cast<sockaddr*>(&address), size) == 0);
    listen(listener_, 1);
    getsockname(listener_, reinterpret_cast<sockaddr*>(&address), &size);
    url = fmt::format("http://127.0.0.1:{}/model", ntohs(address.sin_port));
    thread_ = std::thread([this, responses = std::move(responses)] {
      for (const std::string& response : responses) {
        const int client = accept(listener_, nullptr, nullptr);
        if (client < 0) return;
        std::array<char, 4096> request{};
        recv(client, request.data(), request.size() - 1, 0);
        {
          const std::scoped_lock lock(mutex_);
          requests_.emplace_back(request.data());
        }
        send(client, response.data(), response.size(), MSG_NOSIGNAL);
        close(client);
      }
    });
  }

  ~CannedServer() {
    shutdown(listener_, SHUT_RDWR);
    thread_.join();
    close(listener_);
  }

  std::vector<std::string> requests() const {
    const std::scoped_lock lock(mutex_);
    return requests_;
  }

  std::string url;

 private:
  mutable std::mutex mutex_;
  std::vector<std::string> requests_;
  int listener_ = socket(AF_INET, SOCK_STREAM, 0);
  std::thread thread_;
};

constexpr const char* kHead = "HTTP/1.0 200 OK\r\nContent-Length: 7\r\n\r\n";

}  // namespace

TEST_CASE("a download follows a redirect and reports its progress") {
  const test::Scratch scratch;
  const CannedServer server(
      {"HTTP/1.0 302 Found\r\nLocation: /elsewhere\r\n\r\n", std::string(kHead) + "weights"});
  double last_done = 0;
  Download(server.url, Sha256("weights"), scratch / "new/model.onnx",
           [&](double done, double /*total*/) { last_done = done; });
  CHECK(scratch.Read("new/model.onnx") == "weights");
  CHECK(last_done == 7);
}

TEST_CASE("a download outlasts a limit, a fault and a cut, and gives its token to one origin") {
  const test::Scratch scratch;
  const CannedServer store(
      {std::string(kHead) + "wei",
       "HTTP/1.0 206 Partial Content\r\nContent-Range: bytes 3-6/7\r\n\r\nghts"});
  const std::string redirect = "HTTP/1.0 302 Found\r\nLocation: " + store.url + "\r\n\r\n";
  const CannedServer hub(
      {"HTTP/1.0 429 Too Many\r\n\r\n", "HTTP/1.0 503 Down\r\n\r\n", redirect, redirect});
  Download(hub.url, Sha256("weights"), scratch / "m", NoProgress, {"hf_secret", 0});
  CHECK(scratch.Read("m") == "weights");
  for (const std::string& request : hub.requests()) CHECK(test::Has(request, "Bearer hf_secret"));
  for (const std::string& request : store.requests()) CHECK(!test::Has(request, "hf_secret"));
  CHECK(test::Has(store.requests().at(1), "Range: bytes=3-"));
}

TEST_CASE("a download starts again where the server cannot resume") {
  const test::Scratch scratch;
  const CannedServer server({std::string(kHead) + "wei", std::string(kHead) + "weights"});
  Download(server.url, Sha256("weights"), scratch / "m", NoProgress, {"", 0});
  CHECK(scratch.Read("m") == "weights");
}

TEST_CASE("a failed download says why and leaves no file") {
  std::size_t tries = 1;
  std::string response;
  std::string reason;
  SUBCASE("refused") {
    response = "HTTP/1.0 403 Forbidden\r\n\r\n";
    reason = "HTTP 403";
  }
  SUBCASE("cut") {
    response = std::string(kHead) + "wei";
    reason = "after 5 tries";
    tries = 5;
  }
  SUBCASE("told to wait too long") {
    response = "HTTP/1.0 429 Too Many\r\nRetry-After: 3600\r\n\r\n";
    reason = "HTTP 429, and it asks for a wait of 3600 s";
  }
  SUBCASE("wrong hash") {
    response = std::string(kHead) + "changed";
    reason = "wrong SHA-256";
  }
  const test::Scratch scratch;
  const CannedServer server(std::vector<std::string>(tries, response));
  CHECK(test::Has(test::ErrorOf([&] {
                    Download(server.url, Sha256("weights"), scratch / "m", NoProgress, {"", 0});
                  }),
                  reason));
  CHECK(std::filesystem::is_empty(scratch / ""));
}

}  // namespace facetally
