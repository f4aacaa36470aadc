#include "server/web_server.h"

#include <fmt/ranges.h>

#include "server/page/files.h"
#include "server/routes/advice.h"
#include "server/routes/json.h"

namespace facetally {
namespace {

struct PathParameters {
  std::vector<std::int64_t> ids;
  std::string name;
};

// Nothing unless the path fits the pattern.
std::optional<PathParameters> Fit(std::string_view pattern, std::string_view path) {
  PathParameters found;
  for (std::size_t open = 0; (open = pattern.find('{')) != std::string_view::npos;) {
    if (!path.starts_with(pattern.substr(0, open))) return std::nullopt;
    const std::size_t end = std::min(path.find('/', open), path.size());
    const std::string_view text = path.substr(open, end - open);
    if (pattern.substr(open).starts_with("{name}")) {
      found.name = text;
    } else if (const std::optional<std::int64_t> id = http::ParseId(text)) {
      found.ids.push_back(*id);
    } else {
      return std::nullopt;
    }
    path.remove_prefix(end);
    pattern.remove_prefix(pattern.find('}') + 1);
  }
  return path == pattern ? std::optional(found) : std::nullopt;
}

http::Server::Handler Always(http::Reply reply) {
  return {[reply = std::move(reply)](const http::Request& /*request*/) { return reply; }};
}

http::Reply Answer(const Route& route, Service& service, const http::Request& request) {
  try {
    http::Reply reply = route.answer(service, request);
    if (!reply.stream) return reply;
    // A stream with nothing to send would not notice that its connection was cut.
    reply.stream = [&service, next = std::move(reply.stream)] {
      return service.closing.stop_requested() ? std::nullopt : next();
    };
    return reply;
  } catch (const Error& error) {
    throw api::RefusalFor(error);
  }
}

// The token may be in the body, so it is checked only once that has been read.
http::Server::Handler ForDeepStack(const Route& route, Service& service,
                                   const http::Request& head) {
  const std::string& token = service.workspace.config().server.token;
  http::Admit(head, token, /*guarded=*/false);
  const auto answer = [&](http::Request request) {
    if (const std::string key = http::ValueOf(request.form, "api_key"); !key.empty())
      request.headers["authorization"] = "Bearer " + key;
    http::Admit(request, token, /*guarded=*/true);
    return Answer(route, service, request);
  };
  const auto refuse = [](int status, const std::string& message) {
    return api::JsonReply({{"success", false}, {"error", message}},
                          status == 401 || status >= 500 ? status : 400);
  };
  return {answer, http::BodyKind::kAnyForm, refuse};
}

}  // namespace

std::vector<Route> AllRoutes() {
  std::vector<Route> all;
  for (const auto& some : {CorrectionRoutes(), DeepStackRoutes(), FileRoutes(), FolderRoutes(),
                           GroupRoutes(), LiveRoutes(), PeopleRoutes(), RedactionRoutes(),
                           ReviewRoutes(), SettingsRoutes(), SightingRoutes(), StatusRoutes(),
                           StretchRoutes(), TaskRoutes(), UploadRoutes(), VisitRoutes()}) {
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

WebServer::WebServer(Service& service, const http::Address& address)
    : service_(service),
      host_(address.host),
      server_(address, std::int64_t{service.workspace.config().server.max_upload_mb} * 1'000'000,
              [this](http::Request& request) { return Find(request); }) {}

std::string WebServer::url() const {
  const std::string host = host_ == "0.0.0.0" || host_ == "::" ? "localhost" : host_;
  return fmt::format("http://{}:{}/", host.find(':') == std::string::npos ? host : "[" + host + "]",
                     server_.port());
}

http::Server::Handler WebServer::Find(http::Request& request) const {
  const std::string& token = service_.workspace.config().server.token;
  if (std::optional<http::Reply> file = PageFile(request.path); file && request.method == "GET") {
    http::Admit(request, token, /*guarded=*/false);
    file->headers["Content-Security-Policy"] =
        http::ContentPolicy(service_.workspace.config().server.frame_ancestors);
    return Always(std::move(*file));
  }
  std::vector<std::string_view> methods;
  for (const Route& route : routes_) {
    std::optional<PathParameters> parameters = Fit(route.path, request.path);
    if (!parameters) continue;
    methods.push_back(route.method);
    if (route.method != request.method) continue;
    if (route.kind == RouteKind::kDeepStack) return ForDeepStack(route, service_, request);
    http::Admit(request, token, route.kind != RouteKind::kOpen);
    request.ids = std::move(parameters->ids);
    request.name = std::move(parameters->name);
    const auto answer = [&](const http::Request& whole) {
      http::Reply reply = Answer(route, service_, whole);
      if (http::HasTokenInUrl(whole, token))
        reply.headers["Cross-Origin-Resource-Policy"] = "cross-origin";
      return reply;
    };
    return {answer,
            route.kind == RouteKind::kUpload ? http::BodyKind::kUploads : http::BodyKind::kShort};
  }
  http::Admit(request, token, /*guarded=*/true);
  if (methods.empty())
    throw http::Refusal(404, "there is nothing here; /api/openapi.yaml lists the routes");
  const std::string allowed = fmt::format("{}", fmt::join(methods, ", "));
  throw http::Refusal(405, "this route takes {}", allowed).With("Allow", allowed);
}

}  // namespace facetally
