#include "gallery/people_edits.h"
#include "render/json_lines.h"
#include "server/routes/json.h"

namespace facetally::api {
namespace {

Json SampleJson(const SampleReview& sample) {
  return {{"id", sample.id},
          {"source", sample.origin.label},
          {"enrolled_at", sample.origin.enrolled_at},
          {"quality", Rounded(sample.quality, 100)},
          {"weak", sample.weak},
          {"suspicious", sample.suspicious},
          {"resembles", OrNull(sample.resembles)}};
}

Reply GetPeople(Service& service, const Request& /*request*/) {
  return {200, kJson, PeopleJson(ListPeople(service.workspace))};
}

Reply GetPerson(Service& service, const Request& request) {
  const PersonReview review = ReviewPerson(service.workspace, request.ids.front());
  Json json = PersonJson(review.person);
  json["faces"] = Json::array();
  json["rejections"] = Json::array();
  for (const SampleReview& sample : review.samples) json["faces"].push_back(SampleJson(sample));
  for (const RejectionId id : review.rejections) json["rejections"].push_back({{"id", id}});
  return JsonReply(json);
}

Reply GetPortrait(Service& service, const Request& request) {
  return JpegReply(Portrait(service.workspace, request.ids.front()));
}

Reply PatchPerson(Service& service, const Request& request) {
  return JsonReply(
      PersonJson(RenamePerson(service.workspace, request.ids.front(), NameIn(request)).after));
}

Reply PostMerge(Service& service, const Request& request) {
  return JsonReply(PersonJson(MergePeople(service.workspace, request.ids.front(),
                                          IdIn(request, "into"), IfHarmfulIn(request))
                                  .after));
}

Reply DeletePerson(Service& service, const Request& request) {
  const Removal gone = RemovePerson(service.workspace, request.ids.front(), {}).removed;
  service.DropResults();
  const Json counts{{"samples", gone.samples},
                    {"sightings", gone.sightings},
                    {"tracks", gone.tracks},
                    {"rejections", gone.rejections},
                    {"scenes", gone.scenes}};
  return {.status = 204, .headers = {{"Facetally-Removed", counts.dump()}}};
}

Reply GetSample(Service& service, const Request& request) {
  return JpegReply(SampleCrop(service.workspace, request.ids.front(), request.ids.back()));
}

Reply DeleteSample(Service& service, const Request& request) {
  RemoveSample(service.workspace, request.ids.front(), request.ids.back());
  return NoContent();
}

Reply GetRejection(Service& service, const Request& request) {
  return JpegReply(RejectionCrop(service.workspace, request.ids.front(), request.ids.back()));
}

Reply DeleteRejection(Service& service, const Request& request) {
  RemoveRejection(service.workspace, request.ids.front(), request.ids.back());
  return NoContent();
}

}  // namespace
}  // namespace facetally::api

std::vector<facetally::Route> facetally::PeopleRoutes() {
  return {{"GET", "/api/people", api::GetPeople},
          {"GET", "/api/people/{id}", api::GetPerson},
          {"PATCH", "/api/people/{id}", api::PatchPerson},
          {"DELETE", "/api/people/{id}", api::DeletePerson},
          {"GET", "/api/people/{id}/face", api::GetPortrait},
          {"POST", "/api/people/{id}/merge", api::PostMerge},
          {"GET", "/api/people/{id}/samples/{sample}", api::GetSample},
          {"DELETE", "/api/people/{id}/samples/{sample}", api::DeleteSample},
          {"GET", "/api/people/{id}/rejections/{rejection}", api::GetRejection},
          {"DELETE", "/api/people/{id}/rejections/{rejection}", api::DeleteRejection}};
}
