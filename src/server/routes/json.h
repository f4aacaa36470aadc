#pragma once

#include "gallery/enroll/enroll.h"
#include "server/routes/routes.h"
#include "util/json.h"

// What the routes share.
namespace facetally::api {

using http::Refusal;
using http::Reply;
using http::Request;

inline constexpr const char* kJson = "application/json";

Reply JsonReply(const Json& json, int status = 200);
Reply JpegReply(std::string jpeg);  // Empty is a 404.
inline Reply Download(const std::string& name, const char* type, std::string body) {
  return {200, type, std::move(body), {{"Content-Disposition", "attachment; filename=" + name}}};
}
inline Reply NoContent() { return {204}; }

// The member of the body's JSON object; a Refusal if it is missing or of another type.
std::string NameIn(const Request& request);
std::int64_t IdIn(const Request& request, const char* member);

bool FlagIn(const Request& request, const char* member);  // False if it is missing.

std::vector<std::int64_t> IdsIn(const Request& request, const char* member);

// A number in the query; a Refusal if it is something else.
std::optional<std::int64_t> NumberIn(const Request& request, const char* key);

SightingFilter FilterIn(const Request& request, std::int64_t usual_limit);

// What the feed is given from now on, as server-sent events.
Reply EventStream(const EventFeed& feed);

// From the path's first number, and its last.
LiveView& SourceOf(Service& service, const Request& request);
TrackRecord TrackOf(Service& service, const Request& request);

Reply EnrolledReply(const Enrolled& enrolled);

}  // namespace facetally::api
