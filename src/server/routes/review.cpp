#include "gallery/review.h"

#include "archive/export/tables.h"
#include "archive/groups.h"
#include "server/routes/json.h"
#include "util/time.h"

namespace facetally::api {
namespace {

constexpr std::int64_t kFacesAPage = 200;
constexpr std::int64_t kSuggestionsAPage = 50;
constexpr int kFacesOfSuggestion = 6;

Reply GetFacesToReview(Service& service, const Request& request) {
  const FaceOwner owner{NumberIn(request, "person").value_or(0),
                        NumberIn(request, "group").value_or(0)};
  if ((owner.person == 0) == (owner.group == 0)) throw Refusal(400, "give a person or a group");
  const std::vector<SightingId> like = NumbersIn(request, "like");
  const std::vector<ReviewedFace> faces = like.empty() ? ReviewFaces(service.workspace, owner)
                                                       : FacesLike(service.workspace, owner, like);
  Json list = Json::array();
  for (const auto& [place, distance, doubtful, confirmed] : PageOf(faces, request, kFacesAPage)) {
    list.emplace_back(PlaceJson(place))
        .update({{"at", UtcText(place.at_s)},
                 {"best", Seconds(place.best_s)},
                 {"box", place.box.empty() ? Json() : Box(place.box)},
                 {"distance", RoundedDistance(distance)},
                 {"doubtful", doubtful},
                 {"confirmed", confirmed}});
  }
  return PageReply(list, faces.size());
}

Reply GetSuggestions(Service& service, const Request& request) {
  const std::vector<Suggestion> all =
      Suggest(service.workspace, NumberIn(request, "person").value_or(0));
  const std::span<const Suggestion> page = PageOf(all, request, kSuggestionsAPage);
  std::vector<Group> groups;
  std::ranges::transform(page, std::back_inserter(groups), &Suggestion::group);
  Json list = Json::array();
  for (const std::vector<SightingId>& faces :
       FacesToShow(service.workspace, groups, kFacesOfSuggestion)) {
    const auto& [group, match] = page[list.size()];
    list.emplace_back(GroupObject(group))
        .update({{"faces", faces},
                 {"person", match.person},
                 {"name", match.name},
                 {"distance", RoundedDistance(match.distance)}});
  }
  return PageReply(list, all.size());
}

Reply GetAppearances(Service& service, const Request& /*request*/) {
  Json list = Json::array();
  for (const auto& [person, seen] : CountAppearances(service.workspace)) {
    list.push_back({{"person", person},
                    {"faces", seen.faces},
                    {"files", seen.files},
                    {"visits", seen.visits}});
  }
  return JsonReply(list);
}

}  // namespace
}  // namespace facetally::api

std::vector<facetally::Route> facetally::ReviewRoutes() {
  return {{"GET", "/api/faces", api::GetFacesToReview},
          {"GET", "/api/suggestions", api::GetSuggestions},
          {"GET", "/api/appearances", api::GetAppearances}};
}
