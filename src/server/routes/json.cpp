#include "server/routes/json.h"

#include <glib.h>

#include <charconv>
#include <sstream>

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

http::Fields SavedAs(const std::string& name) {
  g_autofree char* escaped = g_uri_escape_string(Printable(name).c_str(), nullptr, FALSE);
  const std::filesystem::path path = name;
  return {{"Content-Disposition",
           fmt::format("attachment; filename={}{}; filename*=UTF-8''{}", Slug(path.stem()),
                       Replaced(Slug(path.extension()), "_", "."), escaped)}};
}

std::string JpegDataUrl(const std::string& jpeg) {
  g_autofree char* text =
      g_base64_encode(reinterpret_cast<const guchar*>(jpeg.data()), jpeg.size());
  return std::string("data:image/jpeg;base64,") + text;
}

Json PlaceJson(const TrackPlace& track) {
  return {{"sighting", track.track},
          {"file_id", track.file == 0 ? Json() : Json(track.file)},
          {"time", Seconds(track.time_s)},
          {"seconds", Seconds(track.length_s)}};
}

Json ProgressJson(const ProgressRecord::State& progress) {
  return {{"stage", progress.stage},
          {"share", OrNull(progress.share)},
          {"seconds_left", OrNull(progress.seconds_left)}};
}

Reply WithUndo(Service& service, Reply reply, UndoLog::Step undo) {
  reply.headers["Facetally-Undo"] = std::to_string(service.undo.Add(std::move(undo)));
  return reply;
}

Json BodyOf(const Request& request) {
  const auto check = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
    constexpr int kDeepest = 5;
    if (depth > kDeepest) throw Refusal(400, "the JSON is nested over {} deep", kDeepest);
    return true;
  };
  Json body = Json::parse(request.body, check, /*allow_exceptions=*/false);
  if (!body.is_object()) throw Refusal(400, "send a JSON object");
  return body;
}

IfHarmful IfHarmfulIn(const Request& request) {
  return FlagIn(request, "ask") ? IfHarmful::kAsk : IfHarmful::kProceed;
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

std::optional<double> RealIn(const Request& request, const char* key) {
  const std::string text = http::ValueOf(request.query, key);
  if (text.empty()) return std::nullopt;
  double number = -1;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, number).ptr != end || !(number >= 0 && number < 1e9))
    throw Refusal(400, "{} must be a number from 0 up", key).With("Facetally-Field", key);
  return number;
}

std::vector<std::int64_t> NumbersIn(const Request& request, const char* key) {
  std::vector<std::int64_t> numbers;
  std::istringstream list(http::ValueOf(request.query, key));
  for (std::string text; std::getline(list, text, ',');) {
    const std::optional<std::int64_t> number = http::ParseId(text);
    if (!number) throw Refusal(400, "{} must be an id, or several with commas", key);
    numbers.push_back(*number);
  }
  return numbers;
}

TimeSpan DatesIn(const Request& request) {
  return SpanBetween(http::ValueOf(request.query, "since"), http::ValueOf(request.query, "until"));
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
  if (const TimeSpan dates = DatesIn(request);
      day.empty() && (std::isfinite(dates.start_s) || std::isfinite(dates.end_s)))
    filter.began = dates;
  return filter;
}

std::shared_ptr<LiveView> SourceOf(Service& service, const Request& request) {
  const std::int64_t index = request.ids.front();
  if (std::shared_ptr<LiveView> view = service.sources.At(index)) return view;
  throw Refusal(404, "there is no source {}; /api/sources lists them", index);
}

TrackRecord TrackOf(Service& service, const Request& request) {
  return SourceOf(service, request)->RequireTrack(TrackId{request.ids.back()});
}

Reply EnrolledReply(const Enrolled& enrolled) {
  Json json = PersonJson(enrolled.person);
  json["added"] = enrolled.added;
  json["warnings"] = Json::array();
  for (const Warning& warning : enrolled.warnings) json["warnings"].push_back(Explained(warning));
  return JsonReply(json, enrolled.added == enrolled.person.samples ? 201 : 200);
}

}  // namespace facetally::api
