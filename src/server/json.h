#pragma once

#include <nlohmann/json.hpp>

#include "server/routes.h"

// What the routes share.
namespace facetally::api {

using Json = nlohmann::ordered_json;
using http::Refusal;
using http::Reply;
using http::Request;

inline constexpr const char* kJson = "application/json";

Reply JsonReply(const Json& json, int status = 200);
Reply JpegReply(std::string jpeg);  // Empty is a 404.
inline Reply NoContent() { return {204}; }

// The member of the body's JSON object; a Refusal if it is missing or of another type.
std::string NameIn(const Request& request);
std::int64_t IdIn(const Request& request, const char* member);

// As TidyName, but refusing with 400.
std::string CheckedName(const std::string& name);
Person RequirePerson(const Gallery& gallery, PersonId person);  // Or a 404.
Json PersonJson(const Person& person);
// The person of a stored plan, with what was added and any warnings.
Reply EnrolledReply(Service& service, const EnrolPlan& plan);

}  // namespace facetally::api
