#include "gallery/corrections.h"

#include "server/routes/json.h"

namespace facetally::api {
namespace {

Reply Named(Service& service, Correction correction) {
  Reply reply = EnrolledReply(correction.enrolled);
  return WithUndo(service, std::move(reply), std::move(correction.undo));
}

Reply Rejected(Service& service, Correction correction) {
  for (const Warning& warning : correction.enrolled.warnings) service.workspace.Warn(warning);
  return WithUndo(service, NoContent(), std::move(correction.undo));
}

Reply PostTrackName(Service& service, const Request& request) {
  const TrackRecord track = TrackOf(service, request);
  return Named(service, NameTrack(service.workspace, track, NameIn(request), IfHarmfulIn(request)));
}

Reply PostTrackRejection(Service& service, const Request& request) {
  return Rejected(service,
                  RejectTrack(service.workspace, TrackOf(service, request), IfHarmfulIn(request)));
}

Reply PostSightingName(Service& service, const Request& request) {
  return Named(service, NameSighting(service.workspace, request.ids.front(), NameIn(request),
                                     IfHarmfulIn(request)));
}

Reply PostSightingRejection(Service& service, const Request& request) {
  return Rejected(service, RejectSightings(service.workspace, request.ids, IfHarmfulIn(request)));
}

Reply PostSightingsName(Service& service, const Request& request) {
  return Named(service, NameSightings(service.workspace, IdsIn(request, "sightings"),
                                      NameIn(request), IfHarmfulIn(request)));
}

Reply PostSightingsRejection(Service& service, const Request& request) {
  return Rejected(service, RejectSightings(service.workspace, IdsIn(request, "sightings"),
                                           IfHarmfulIn(request)));
}

Reply PostGroupRejection(Service& service, const Request& request) {
  return Rejected(service, RejectGroup(service.workspace, request.ids.front(),
                                       IdIn(request, "person"), IfHarmfulIn(request)));
}

Reply PostGroupName(Service& service, const Request& request) {
  return Named(service, NameGroup(service.workspace, request.ids.front(), NameIn(request),
                                  IfHarmfulIn(request)));
}

Reply PostGroupConfirmation(Service& service, const Request& request) {
  return Named(service,
               ConfirmGroup(service.workspace, request.ids.front(), IdIn(request, "person")));
}

Reply PostUndo(Service& service, const Request& request) {
  service.undo.Apply(service.workspace, request.ids.front());
  return NoContent();
}

}  // namespace
}  // namespace facetally::api

std::vector<facetally::Route> facetally::CorrectionRoutes() {
  return {{"POST", "/api/sources/{index}/tracks/{track}/name", api::PostTrackName},
          {"POST", "/api/sources/{index}/tracks/{track}/reject", api::PostTrackRejection},
          {"POST", "/api/sightings/{id}/name", api::PostSightingName},
          {"POST", "/api/sightings/{id}/reject", api::PostSightingRejection},
          {"POST", "/api/sightings/name", api::PostSightingsName},
          {"POST", "/api/sightings/reject", api::PostSightingsRejection},
          {"POST", "/api/groups/{id}/name", api::PostGroupName},
          {"POST", "/api/groups/{id}/confirm", api::PostGroupConfirmation},
          {"POST", "/api/groups/{id}/reject", api::PostGroupRejection},
          {"POST", "/api/undo/{id}", api::PostUndo}};
}
