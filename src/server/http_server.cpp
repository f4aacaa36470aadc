#include "server/http_server.h"

#include <httplib.h>

#include <atomic>
#include <semaphore>
#include <thread>

#include "core/text.h"
#include "server/body_reader.h"

namespace facetally::http {
namespace {

// A stream holds a thread for as long as it is watched, so some are always kept for the rest.
constexpr int kThreads = 64;
constexpr int kMaxStreams = 48;
constexpr int kMaxUploads = 4;
constexpr int kSendBufferBytes = 256 << 10;  // A slow viewer skips frames instead of queueing them.

// One of a limited number of places, held until its last copy goes.
std::shared_ptr<void> TakePlace(std::counting_semaphore<>& places, const char* what) {
  if (!places.try_acquire())
    throw Refusal(503, "there are too many {} just now; try again soon", what);
  return {&places, [](std::counting_semaphore<>* taken) { taken->release(); }};
}

Request HeadOf(const httplib::Request& from) {
  Request request{from.method == "HEAD" ? "GET" : from.method, from.path};
  for (const auto& [key, value] : from.headers) request.headers[Lower(key)] = value;
  request.query.insert(from.params.begin(), from.params.end());
  return request;
}

template <typename Work>
Reply ReplyOrError(const Work& work) {
  try {
    return work();
  } catch (const Refusal& refusal) {
    Reply reply = ErrorReply(refusal.status(), refusal.what());
    reply.headers = refusal.headers();
    return reply;
  } catch (const BusyError& error) {
    return ErrorReply(503, error.what());
  } catch (const StorageError& error) {
    return ErrorReply(500, error.what());
  } catch (const Error& error) {
    return ErrorReply(422, error.what());
  } catch (const std::exception& error) {
    return ErrorReply(500, error.what());
  }
}

void Send(Reply reply, httplib::Response& response) {
  response.status = reply.status;
  reply.headers.insert(
      {{"Cache-Control", "no-store"},
       {"Content-Security-Policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
       {"Cross-Origin-Resource-Policy", "same-origin"},
       {"Referrer-Policy", "same-origin"},
       {"X-Content-Type-Options", "nosniff"}});
  for (const auto& [name, value] : reply.headers) response.set_header(name, value);
  if (!reply.stream) {
    if (!reply.type.empty()) response.set_content(reply.body, reply.type);
    return;
  }
  response.set_content_provider(
      reply.type, [next = std::move(reply.stream)](std::size_t /*sent*/, httplib::DataSink& sink) {
        const std::optional<std::string> bytes = sink.is_writable() ? next() : std::nullopt;
        return bytes && (bytes->empty() || sink.write(bytes->data(), bytes->size()));
      });
}

}  // namespace

class Server::Impl {
 public:
  Impl(const Address& address, std::int64_t max_upload_bytes, Router router)
      : max_upload_bytes_(max_upload_bytes), router_(std::move(router)) {
    Configure();
    errno = 0;
    port_ = address.port == 0
                ? server_.bind_to_any_port(address.host)
                : (server_.bind_to_port(address.host, address.port) ? address.port : -1);
    if (port_ < 0) {
      throw Error("cannot listen on {}:{}: {}; give --listen another address or port", address.host,
                  address.port, errno != 0 ? std::strerror(errno) : "no such host");
    }
    listen(socket_, SOMAXCONN);  // The library's queue of five is too short for a page of pictures.
    thread_ = std::jthread([this] {
      server_.listen_after_bind();
      ended_ = true;
    });
    while (!server_.is_running() && !ended_) std::this_thread::yield();  // Or `stop` would be lost.
  }
  ~Impl() { server_.stop(); }

  int port() const { return port_; }

 private:
  using Handled = httplib::Server::HandlerResponse;

  void Configure() {
    server_.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
    // The body of a refused request is never read, and must not pass for a next request.
    server_.set_keep_alive_max_count(1);
    server_.set_keep_alive_timeout(2);
    server_.set_payload_max_length(SIZE_MAX);  // BodyReader counts.
    server_.set_tcp_nodelay(true);
    // Without the library's SO_REUSEPORT, by which a second server would share the port unnoticed.
    server_.set_socket_options([this](int socket) {
      const int yes = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
      setsockopt(socket, SOL_SOCKET, SO_SNDBUF, &kSendBufferBytes, sizeof kSendBufferBytes);
      socket_ = socket;
    });
    server_.set_pre_routing_handler(
        [this](const httplib::Request& request, httplib::Response& response) {
          // Players ask even a stream for a range, and compressing would cost the pipeline time.
          auto& own = const_cast<httplib::Request&>(request);
          own.ranges.clear();
          own.headers.erase("Accept-Encoding");
          const bool has_body = request.has_header("Transfer-Encoding") ||
                                ParseId(request.get_header_value("Content-Length")).value_or(0) > 0;
          if (has_body && (request.method == "POST" || request.method == "PATCH"))
            return Handled::Unhandled;
          Send(ReplyOrError([&] { return Answer(request, nullptr); }), response);
          return Handled::Handled;
        });
    const auto with_body = [this](const httplib::Request& request, httplib::Response& response,
                                  const httplib::ContentReader& content) {
      Send(ReplyOrError([&] { return Answer(request, &content); }), response);
    };
    server_.Post(R"([\s\S]*)", with_body).Patch(R"([\s\S]*)", with_body);
    server_.set_error_handler(httplib::Server::HandlerWithResponse(
        [](const httplib::Request& /*request*/, httplib::Response& response) {
          if (!response.body.empty()) return Handled::Unhandled;
          Send(ErrorReply(response.status, "the request is not valid HTTP, or is too long"),
               response);
          return Handled::Handled;
        }));
  }

  Reply Answer(const httplib::Request& from, const httplib::ContentReader* content) {
    Request request = HeadOf(from);
    const Handler handler = router_(request);
    const auto place = handler.takes_uploads ? TakePlace(uploads_, "uploads") : nullptr;
    const bool form = handler.takes_uploads && from.is_multipart_form_data();
    if (handler.takes_uploads != from.is_multipart_form_data()) {
      throw Refusal(415, "send {}",
                    handler.takes_uploads ? "a multipart form, as `curl -F file=@photo.jpg` does"
                                          : "JSON, not a form");
    }
    BodyReader body(request, form ? std::optional(max_upload_bytes_) : std::nullopt);
    if (content != nullptr) {
      const auto begin = [&](const auto& part) { return body.BeginPart(part.name, part.filename); };
      const auto take = [&](const char* bytes, std::size_t size) {
        return body.Take({bytes, size});
      };
      body.Finish(form ? (*content)(begin, take) : (*content)(take));
    }
    Reply reply = handler.answer(request);
    if (reply.stream) {
      reply.stream = [next = std::move(reply.stream), seat = TakePlace(streams_, "viewers")] {
        return next();
      };
    }
    return reply;
  }

  const std::int64_t max_upload_bytes_;
  const Router router_;
  std::counting_semaphore<> streams_{kMaxStreams};
  std::counting_semaphore<> uploads_{kMaxUploads};
  httplib::Server server_;
  int socket_ = -1;
  int port_ = -1;
  std::atomic<bool> ended_ = false;
  std::jthread thread_;
};

Server::Server(const Address& address, std::int64_t max_upload_bytes, Router router)
    : impl_(std::make_unique<Impl>(address, max_upload_bytes, std::move(router))) {}

Server::~Server() = default;

int Server::port() const { return impl_->port(); }

}  // namespace facetally::http
