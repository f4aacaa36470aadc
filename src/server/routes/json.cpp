#include "server/routes/json.h"

#include "core/name.h"
#include "render/json_lines.h"
#include "server/routes/advice.h"
#include "util/time.h"

namespace facetally::api {
namespace {

// Null if there is none.
Json MemberOf(const Request& request, const char* member) {
  const Json body = Json::parse(request.body, nullptr, /*allow_exceptions=*/false);
  return body.is_object() && body.contains(member) && body[member].is_primitive() ? body[member]
                                                                                  : Json();
}

}  // namespace

Reply JsonReply(const Json& json, int status) {
  return {status, kJson, json.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

Reply JpegReply(std::string jpeg) {
  if (jpeg.empty()) throw Refusal(404, "there is no such picture");
  return {200, "image/jpeg", std::move(jpeg)};
}

std::string NameIn(const Request& request) {
  const Json name = MemberOf(request, "name");
  if (!name.is_string()) throw Refusal(400, R"(send JSON like {{"name": "Ada"}})");
  return TidyName(name);
}

std::int64_t IdIn(const Request& request, const char* member) {
  const Json id = MemberOf(request, member);
  if (!id.is_number_integer()) throw Refusal(400, R"(send JSON like {{"{}": 1}})", member);
  return id;
}

bool FlagIn(const Request& request, const char* member) {
  const Json flag = MemberOf(request, member);
  if (!flag.is_null() && !flag.is_boolean()) throw Refusal(400, R"("{}" is true or false)", member);
  return flag == true;
}

std::vector<std::int64_t> IdsIn(const Request& request, const char* member) {
  const Json body = Json::parse(request.body, nullptr, /*allow_exceptions=*/false);
  if (!body.is_object() || !body.contains(member) || !body[member].is_array() ||
      !std::ranges::all_of(body[member], &Json::is_number_integer)) {
    throw Refusal(400, R"(send JSON like {{"{}": [1, 2]}})", member);
  }
  return body[member];
}

std::optional<std::int64_t> NumberIn(const Request& request, const char* key) {
  const std::string text = http::ValueOf(request.query, key);
  const std::optional<std::int64_t> number = http::ParseId(text);
  if (!number && !text.empty()) throw Refusal(400, "{} must be a whole number", key);
  return number;
}

SightingFilter FilterIn(const Request& request, std::int64_t usual_limit) {
  SightingFilter filter{NumberIn(request, "person"), NumberIn(request, "group"),
                        NumberIn(request, "before"), NumberIn(request, "grouped").value_or(0) != 0,
                        NumberIn(request, "limit").value_or(usual_limit)};
  filter.visit = NumberIn(request, "visit");
  filter.folded = NumberIn(request, "folded").value_or(0) != 0;
  if (const std::string source = http::ValueOf(request.query, "source"); !source.empty())
    filter.source = source;
  const std::string day = http::ValueOf(request.query, "day");
  filter.began = SpanOfDay(day);
  if (!day.empty() && !filter.began) throw Refusal(400, "day must be like 2026-12-31");
  return filter;
}

LiveView& SourceOf(Service& service, const Request& request) {
  const std::int64_t index = request.ids.front();
  if (index < std::ssize(service.sources)) return service.sources[index];
  throw Refusal(404, "there is no source {}; /api/sources lists them", index);
}

TrackRecord TrackOf(Service& service, const Request& request) {
  return SourceOf(service, request).RequireTrack(TrackId{request.ids.back()});
}

Reply EnrolledReply(const Enrolled& enrolled) {
  Json json = PersonJson(enrolled.person);
  json["added"] = enrolled.added;
  json["warnings"] = Json::array();
  for (const Warning& warning : enrolled.warnings) json["warnings"].push_back(Explained(warning));
  return JsonReply(json, enrolled.added == enrolled.person.samples ? 201 : 200);
}

}  // namespace facetally::api
