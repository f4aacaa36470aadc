#include <doctest/doctest.h>
#include <yaml-cpp/yaml.h>

#include <set>

#include "server/routes/routes.h"

namespace facetally {

TEST_CASE("the OpenAPI file describes exactly the routes, their uploads and their guards") {
  using Entry = std::tuple<std::string, std::string, RouteKind>;
  std::set<Entry> described;
  for (const auto& path : YAML::LoadFile(OPENAPI_FILE)["paths"]) {
    const std::string pattern = path.first.Scalar();
    const YAML::Node parameters = path.second["parameters"];
    CHECK(std::ranges::count(pattern, '{') == (parameters ? parameters.size() : 0));
    for (const auto& operation : path.second) {
      std::string method = operation.first.Scalar();
      if (method == "parameters") continue;
      for (char& c : method) c = static_cast<char>(std::toupper(c));
      const bool upload =
          YAML::Dump(operation.second).find("multipart/form-data") != std::string::npos;
      RouteKind kind = upload ? RouteKind::kUpload : RouteKind::kGuarded;
      if (pattern.starts_with("/v1/")) kind = RouteKind::kDeepStack;
      described.emplace(method, pattern, operation.second["security"] ? RouteKind::kOpen : kind);
    }
  }
  for (const Route& route : AllRoutes()) {
    CAPTURE(std::string(route.path));
    CHECK(described.erase({std::string(route.method), std::string(route.path), route.kind}) == 1);
  }
  CHECK(described.empty());
}

TEST_CASE("a listener hears each event once, and is dropped rather than miss one") {
  EventFeed feed;
  feed.Publish("0");
  std::int64_t heard = feed.count();
  feed.Publish("1");
  feed.Publish("2");
  CHECK(feed.Listen(heard) == std::vector<std::string>{"1", "2"});
  CHECK(heard == 3);
  for (int i = 0; i < 5000; ++i) feed.Publish("x");
  CHECK_FALSE(feed.Listen(heard));
}

}  // namespace facetally
