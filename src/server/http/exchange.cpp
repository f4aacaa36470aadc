#include "server/http/exchange.h"

#include <Poco/Net/HTTPServerParams.h>
#include <Poco/Net/HTTPServerRequestImpl.h>
#include <Poco/Net/HTTPServerResponseImpl.h>
#include <Poco/Net/HTTPServerSession.h>
#include <Poco/Net/NetException.h>
#include <Poco/URI.h>

#include "server/http/body_reader.h"
#include "util/log.h"
#include "util/text.h"

namespace facetally::http {
namespace {

namespace net = Poco::Net;

constexpr int kSilenceS = 5;  // A client that neither sends nor takes for so long is dropped.
constexpr int kSendBufferBytes = 256 << 10;  // A slow viewer skips frames instead of queueing them.

// One of a limited number of places, held until its last copy goes.
std::shared_ptr<void> TakePlace(std::counting_semaphore<>& places, const char* what) {
  if (!places.try_acquire())
    throw Refusal(503, "there are too many {} just now; try again soon", what);
  return {&places, [](std::counting_semaphore<>* taken) { taken->release(); }};
}

Reply NotHttp() { return ErrorReply(400, "the request is not valid HTTP, or is too long"); }

Request HeadOf(const net::HTTPRequest& from) {
  const Poco::URI uri(from.getURI());
  Request request{from.getMethod() == "HEAD" ? "GET" : from.getMethod(), uri.getPath()};
  for (const auto& [key, value] : from) request.headers[Lower(key)] = value;
  for (const auto& [key, value] : uri.getQueryParameters()) request.query.emplace(key, value);
  return request;
}

// It sets `handler` as soon as that is known.
Reply Answer(net::HTTPServerRequest& from, Site& site, Deadline& deadline,
             Server::Handler& handler) {
  Request request = HeadOf(from);
  handler = site.router(request);
  // Only bytes that have come take up room, so that a slow upload keeps nobody out.
  std::int64_t received = 0;
  const std::shared_ptr<void> room(nullptr,
                                   [&](void* /*nothing*/) { site.uploaded_bytes -= received; });
  bool crowded = false;
  const auto take = [&](std::int64_t bytes) {
    deadline.Allow(bytes);
    if (handler.body == BodyKind::kShort) return true;
    received += bytes;
    crowded = (site.uploaded_bytes += bytes) > kMaxWholeUploads * site.max_upload_bytes;
    return !crowded;
  };
  BodyReader body(request, handler.body, site.max_upload_bytes);
  if (body.has_body()) {
    if (from.getExpectContinue()) from.response().sendContinue();
    deadline.Start();
    try {
      body.Read(from.stream(), take);
    } catch (const Refusal&) {
      if (!crowded) throw;
    }
    if (crowded) throw Refusal(503, "there are too many uploads just now; try again soon");
  }
  deadline.Lift();
  const auto place = request.method != "GET" ? TakePlace(site.changes, "changes") : nullptr;
  Reply reply = handler.answer(request);
  if (reply.stream) {
    reply.stream = [next = std::move(reply.stream), seat = TakePlace(site.streams, "viewers")] {
      return next();
    };
  }
  return reply;
}

Reply AnswerOrError(net::HTTPServerRequest& request, Site& site, Deadline& deadline) {
  Server::Handler handler;
  try {
    return Answer(request, site, deadline, handler);
  } catch (const Refusal& refusal) {
    Reply reply = handler.refuse(refusal.status(), refusal.what());
    reply.headers = refusal.headers();
    return reply;
  } catch (const Poco::SyntaxException&) {
    return NotHttp();
  } catch (const std::exception& error) {
    return handler.refuse(500, error.what());
  }
}

void Send(Reply reply, net::HTTPServerResponse& response, Deadline& deadline,
          bool head_only = false) {
  deadline.Start();
  deadline.Allow(std::ssize(reply.body));
  response.setVersion(net::HTTPMessage::HTTP_1_1);
  response.setStatusAndReason(static_cast<net::HTTPResponse::HTTPStatus>(reply.status));
  response.setKeepAlive(false);
  reply.headers.insert({{"Cache-Control", "no-store"},
                        {"Content-Security-Policy", ContentPolicy()},
                        {"Cross-Origin-Resource-Policy", "same-origin"},
                        {"Referrer-Policy", "same-origin"},
                        {"X-Content-Type-Options", "nosniff"}});
  for (const auto& [name, value] : reply.headers) response.set(name, value);
  if (!reply.type.empty()) response.setContentType(reply.type);
  if (!reply.stream) return response.sendBuffer(reply.body.data(), reply.body.size());
  response.set("X-Accel-Buffering", "no");  // nginx would hold the events back.
  std::ostream& out = response.send();
  while (out.flush() && !head_only) {
    const std::optional<std::string> bytes = reply.stream();
    if (!bytes) break;
    deadline.Start();
    deadline.Allow(std::ssize(*bytes));
    out << *bytes;
  }
}

}  // namespace

void Exchange(net::StreamSocket& socket, Site& site, Deadline& deadline) {
  net::HTTPServerParams::Ptr settings = new net::HTTPServerParams;
  settings->setTimeout({kSilenceS, 0});
  net::HTTPServerSession session(socket, settings);
  socket.setSendTimeout({kSilenceS, 0});
  socket.setSendBufferSize(kSendBufferBytes);
  try {
    net::HTTPServerResponseImpl response(session);
    net::HTTPServerRequestImpl request(response, session, settings);
    Reply reply = AnswerOrError(request, site, deadline);
    const std::string& uri = request.getURI();  // Its query may hold the token.
    log::Debug("server", "{} {}: {}", request.getMethod(), uri.substr(0, uri.find('?')),
               reply.status);
    Send(std::move(reply), response, deadline, request.getMethod() == "HEAD");
  } catch (const net::NoMessageException&) {
    return;  // Browsers open connections that they may never use.
  } catch (const net::MessageException&) {
    net::HTTPServerResponseImpl response(session);
    Send(NotHttp(), response, deadline);
  }
}

}  // namespace facetally::http
