#pragma once

#include "gallery/enroll/enroll.h"
#include "gallery/if_harmful.h"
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
// The header that makes a browser save a reply under that name.
http::Fields SavedAs(const std::string& name);
inline Reply Download(const std::string& name, const char* type, std::string body) {
  return {200, type, std::move(body), SavedAs(name)};
}
std::string JpegDataUrl(const std::string& jpeg);
Json PlaceJson(const TrackPlace& track);
Json ProgressJson(const ProgressRecord::State& progress);
// The id goes in a header, since some of these replies have no body.
Reply WithUndo(Service& service, Reply reply, UndoLog::Step undo);
inline Reply NoContent() { return {204}; }

Json BodyOf(const Request& request);  // A Refusal unless it is a JSON object.

// The member of the body's JSON object; a Refusal if it is missing or of another type.
std::string NameIn(const Request& request);
std::int64_t IdIn(const Request& request, const char* member);

bool FlagIn(const Request& request, const char* member);  // False if it is missing.

IfHarmful IfHarmfulIn(const Request& request);  // By the flag "ask".

std::vector<std::int64_t> IdsIn(const Request& request, const char* member);

// A number in the query; a Refusal if it is something else.
std::optional<std::int64_t> NumberIn(const Request& request, const char* key);
// The same for one with a fraction, and for several with commas.
std::optional<double> RealIn(const Request& request, const char* key);
std::vector<std::int64_t> NumbersIn(const Request& request, const char* key);

// The part that the query's `offset` and `limit` ask for.
template <typename T>
std::span<const T> PageOf(const std::vector<T>& all, const Request& request,
                          std::int64_t usual_limit) {
  const std::int64_t offset =
      std::min<std::int64_t>(NumberIn(request, "offset").value_or(0), std::ssize(all));
  return std::span(all).subspan(
      offset, std::min<std::int64_t>(NumberIn(request, "limit").value_or(usual_limit),
                                     std::ssize(all) - offset));
}
// Such a part, with the number of all in a header.
inline Reply PageReply(const Json& page, std::size_t total) {
  return {200, kJson, Line(page), {{"Facetally-Total", std::to_string(total)}}};
}

TimeSpan DatesIn(const Request& request);  // By `since` and `until`.
SightingFilter FilterIn(const Request& request, std::int64_t usual_limit);

// What the feed is given from now on, as server-sent events.
Reply EventStream(const EventFeed& feed);

// From the path's first number, and its last.
std::shared_ptr<LiveView> SourceOf(Service& service, const Request& request);
TrackRecord TrackOf(Service& service, const Request& request);

Reply EnrolledReply(const Enrolled& enrolled);

}  // namespace facetally::api
