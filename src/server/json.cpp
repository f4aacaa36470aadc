#include "server/json.h"

#include <charconv>

#include "gallery/name.h"

namespace facetally {

http::Reply http::ErrorReply(int status, const std::string& message) {
  return api::JsonReply({{"error", message}}, status);
}

std::optional<std::int64_t> http::ParseId(std::string_view text) {
  std::int64_t value = -1;
  const auto parsed = std::from_chars(text.begin(), text.end(), value);
  return parsed.ptr == text.end() && value >= 0 ? std::optional(value) : std::nullopt;
}

namespace api {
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
  return CheckedName(name);
}

std::int64_t IdIn(const Request& request, const char* member) {
  const Json id = MemberOf(request, member);
  if (!id.is_number_integer()) throw Refusal(400, R"(send JSON like {{"{}": 1}})", member);
  return id;
}

std::string CheckedName(const std::string& name) {
  try {
    return TidyName(name);
  } catch (const Error& error) {
    throw Refusal(400, "{}", error.what());
  }
}

Person RequirePerson(const Gallery& gallery, PersonId person) {
  if (std::optional<Person> found = gallery.FindById(person)) return std::move(*found);
  throw Refusal(404, "there is no person {}; they may have been removed or merged", person);
}

Json PersonJson(const Person& person) {
  return {{"id", person.id}, {"name", person.name}, {"samples", person.samples}};
}

Reply EnrolledReply(Service& service, const EnrolPlan& plan) {
  Person person;
  service.records.Use([&](const Gallery& gallery, const Sightings& /*sightings*/) {
    person = gallery.Require(plan.name);
  });
  const auto added = std::ssize(plan.NewFeatures());
  Json json = PersonJson(person);
  json["added"] = added;
  json["warnings"] = plan.warnings;
  return JsonReply(json, added == person.samples ? 201 : 200);
}

}  // namespace api
}  // namespace facetally
