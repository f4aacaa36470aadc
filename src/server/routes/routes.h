#pragma once

#include <vector>

#include "server/http/message.h"
#include "server/service.h"

namespace facetally {

enum class RouteKind : std::uint8_t {
  kGuarded,
  kUpload,     // Guarded, and takes a multipart form.
  kOpen,       // Needs no token, since it tells nothing.
  kDeepStack,  // Takes any form, in which the token may be, and has errors of its own shape.
};

// docs/openapi.yaml describes each of these, and a test holds the two together. Add, never change.
struct Route {
  std::string_view method;
  std::string_view path;  // A {parameter} is a whole number, but for {name}.
  http::Reply (*answer)(Service&, const http::Request&);
  RouteKind kind = RouteKind::kGuarded;
};

std::vector<Route> CorrectionRoutes();
std::vector<Route> DeepStackRoutes();
std::vector<Route> FileRoutes();
std::vector<Route> FolderRoutes();
std::vector<Route> GroupRoutes();
std::vector<Route> LiveRoutes();
std::vector<Route> PeopleRoutes();
std::vector<Route> RedactionRoutes();
std::vector<Route> ReviewRoutes();
std::vector<Route> SettingsRoutes();
std::vector<Route> SightingRoutes();
std::vector<Route> StatusRoutes();
std::vector<Route> StretchRoutes();
std::vector<Route> TaskRoutes();
std::vector<Route> UploadRoutes();
std::vector<Route> VisitRoutes();
std::vector<Route> AllRoutes();

}  // namespace facetally
