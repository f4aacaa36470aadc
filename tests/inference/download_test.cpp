#include "inference/download.h"

#include <doctest/doctest.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <thread>
#include <vector>

#include "core/sha256.h"
#include "support/scratch.h"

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
        std::array<char, 4096> request{};
        recv(client, request.data(), request.size(), 0);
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

  std::string url;

 private:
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

TEST_CASE("a failed download says why and leaves no file") {
  std::string response;
  std::string reason;
  SUBCASE("refused") {
    response = "HTTP/1.0 403 Forbidden\r\n\r\n";
    reason = "HTTP 403";
  }
  SUBCASE("cut") {
    response = std::string(kHead) + "wei";
    reason = "partial file";
  }
  SUBCASE("wrong hash") {
    response = std::string(kHead) + "changed";
    reason = "wrong SHA-256";
  }
  const test::Scratch scratch;
  const CannedServer server({response});
  CHECK(test::Has(
      test::ErrorOf([&] { Download(server.url, Sha256("weights"), scratch / "m", NoProgress); }),
      reason));
  CHECK(std::filesystem::is_empty(scratch / ""));
}

}  // namespace facetally
