#include "server/http/exchange.h"

#include <Poco/Net/HTTPServerRequest.h>
#include <Poco/Net/HTTPServerResponse.h>
#include <Poco/URI.h>

#include "server/http/body_reader.h"
#include "util/log.h"
#include "util/text.h"

namespace facetally::http {
namespace {

namespace net = Poco::Net;

// One of a limited number of places, held until its last copy goes.
std::shared_ptr<void> TakePlace(std::counting_semaphore<>& places, const char* what) {
  if (!places.try_acquire())
    throw Refusal(503, "there are too many {} just now; try again soon", what);
  return {&places, [](std::counting_semaphore<>* taken) { taken->release(); }};
}

Request HeadOf(const net::HTTPRequest& from) {
  const Poco::URI uri(from.getURI());
  Request request{from.getMethod() == "HEAD" ? "GET" : from.getMethod(), uri.getPath()};
  for (const auto& [key, value] : from) request.headers[Lower(key)] = value;
  for (const auto& [key, value] : uri.getQueryParameters()) request.query.emplace(key, value);
  return request;
}

class Exchange : public net::HTTPRequestHandler {
 public:
  Exchange(const net::HTTPServerRequest& from, Site& site, Deadline& deadline)
      : site_(site), deadline_(deadline) {
    Attempt([&] {
      request_ = HeadOf(from);
      handler_ = site.router(request_);
      body_.emplace(request_, handler_.body, site.max_upload_bytes);
    });
    // A client that waits for "100 Continue" is then spared the sending.
    if (reply_) from.response().setStatus(net::HTTPResponse::HTTP_BAD_REQUEST);
  }

  void handleRequest(net::HTTPServerRequest& from, net::HTTPServerResponse& response) override {
    if (!reply_) Attempt([&] { reply_ = Answer(from); });
    body_.reset();
    site_.uploaded_bytes -= uploaded_bytes_;
    Reply reply = std::move(reply_).value_or(Reply());
    const std::string& uri = from.getURI();  // Its query may hold the token.
    log::Debug("server", "{} {}: {}", from.getMethod(), uri.substr(0, uri.find('?')), reply.status);
    if (reply.stream || !HasReadAll(from)) response.setKeepAlive(false);
    Send(std::move(reply), response, from.getMethod() == "HEAD");
  }

 private:
  // A failure becomes the reply.
  void Attempt(const std::function<void()>& work) {
    try {
      work();
    } catch (const Refusal& refusal) {
      reply_.emplace(handler_.refuse(refusal.status(), refusal.what())).headers = refusal.headers();
    } catch (const Poco::SyntaxException&) {
      reply_ = ErrorReply(400, "the request is not valid HTTP");
    } catch (const std::exception& error) {
      reply_ = handler_.refuse(500, error.what());
    }
  }

  // What is left of a body must never pass for the next request on the connection.
  bool HasReadAll(const net::HTTPRequest& from) const {
    return std::ranges::none_of(from, [&](const auto& header) {
      const std::string name = Lower(header.first);
      return name == "transfer-encoding" ||
             (name == "content-length" && ParseId(header.second) != read_bytes_);
    });
  }

  void ReadBody(BodyReader& body, std::istream& bytes) {
    bool crowded = false;
    // Only bytes that have come take up room, so that a slow upload keeps nobody out.
    const auto take = [&](std::int64_t count) {
      read_bytes_ += count;
      deadline_.Allow(count);
      if (handler_.body == BodyKind::kShort) return true;
      uploaded_bytes_ += count;
      crowded = (site_.uploaded_bytes += count) > kMaxWholeUploads * site_.max_upload_bytes;
      return !crowded;
    };
    deadline_.Start();
    try {
      body.Read(bytes, take);
    } catch (const Refusal&) {
      if (!crowded) throw;
    }
    if (crowded) throw Refusal(503, "there are too many uploads just now; try again soon");
  }

  Reply Answer(net::HTTPServerRequest& from) {
    if (body_ && body_->has_body()) ReadBody(*body_, from.stream());
    deadline_.Lift();
    const auto place = request_.method != "GET" ? TakePlace(site_.changes, "changes") : nullptr;
    Reply reply = handler_.answer(request_);
    if (reply.stream) {
      reply.stream = [next = std::move(reply.stream), seat = TakePlace(site_.streams, "viewers")] {
        return next();
      };
    }
    return reply;
  }

  void Send(Reply reply, net::HTTPServerResponse& response, bool head_only) {
    deadline_.Start();
    deadline_.Allow(std::ssize(reply.body));
    response.setStatusAndReason(static_cast<net::HTTPResponse::HTTPStatus>(reply.status));
    reply.headers.insert({{"Cache-Control", "no-store"},
                          {"Content-Security-Policy", ContentPolicy()},
                          {"Cross-Origin-Resource-Policy", "same-origin"},
                          {"Referrer-Policy", "same-origin"},
                          {"X-Content-Type-Options", "nosniff"}});
    for (const auto& [name, value] : reply.headers) response.set(name, value);
    if (!reply.type.empty()) response.setContentType(reply.type);
    if (!reply.stream) {
      response.sendBuffer(reply.body.data(), reply.body.size());
      return deadline_.Start(kSilenceS);  // For the next request, which may wait that long.
    }
    response.set("X-Accel-Buffering", "no");  // nginx would hold the events back.
    std::ostream& out = response.send();
    while (out.flush() && !head_only) {
      const std::optional<std::string> bytes = reply.stream();
      if (!bytes) break;
      deadline_.Start();
      deadline_.Allow(std::ssize(*bytes));
      out << *bytes;
    }
  }

  Site& site_;
  Deadline& deadline_;
  Request request_;
  Server::Handler handler_;
  std::optional<BodyReader> body_;
  std::optional<Reply> reply_;
  std::int64_t read_bytes_ = 0;
  std::int64_t uploaded_bytes_ = 0;  // Those of them that count against the site's room.
};

}  // namespace

std::unique_ptr<net::HTTPRequestHandler> BeginExchange(const net::HTTPServerRequest& request,
                                                       Site& site, Deadline& deadline) {
  return std::make_unique<Exchange>(request, site, deadline);
}

}  // namespace facetally::http
