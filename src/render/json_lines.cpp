#include "render/json_lines.h"

#include <nlohmann/json.hpp>

#include "core/liveness.h"
#include "util/json.h"
#include "util/time.h"

namespace facetally {
namespace {

Json BoxIn(const cv::Rect& box, cv::Size picture) { return Box(box & cv::Rect({}, picture)); }

void AddMoment(Json& json, const Moment& moment) {
  json["frame"] = moment.frame;
  json["time"] = Seconds(moment.time_s);
  if (moment.at) json["at"] = UtcText(*moment.at);
}

void AddName(Json& json, const Decision& decision) {
  constexpr std::array kStates{"pending", "known", "unknown"};
  json["state"] = kStates[static_cast<std::size_t>(decision.state)];
  json["name"] = OrNull(decision.name());
  json["liveness"] = NameOf(decision.liveness);
  if (decision.liveness == Liveness::kPicture) json["shows"] = OrNull(decision.shows());
}

void AddVotes(Json& json, const Decision& decision) {
  json["votes"] = decision.votes;
  json["samples"] = decision.samples;
}

void AddDistance(Json& json, const Decision& decision) {
  json["distance"] = decision.nearest ? Json(RoundedDistance(decision.nearest->distance)) : Json();
  json["threshold"] = RoundedDistance(decision.threshold);
}

Json Identification(const Decision& decision, Json box) {
  Json json;
  AddName(json, decision);
  json["nearest"] = decision.nearest ? Json(decision.nearest->name) : Json();
  AddDistance(json, decision);
  json["box"] = std::move(box);
  return json;
}

Json PhotoFaces(const FrameResult& result) {
  Json faces = Json::array();
  for (const FaceResult& face : result.faces) {
    Json entry = Identification(face.decision, BoxIn(face.box, result.frame.picture.size()));
    if (face.quality.flaw) entry["flaw"] = Describe(*face.quality.flaw);
    faces.push_back(std::move(entry));
  }
  return faces;
}

Json ClipFaces(std::span<const TrackSummary> tracks) {
  Json faces = Json::array();
  for (const TrackSummary& track : tracks) {
    Json entry = Identification(track.conclusion, Box(track.best.box));
    entry["time"] = Seconds(track.best_s);
    entry["track"] = track.id;
    entry["start"] = Seconds(track.first_s);
    entry["end"] = Seconds(track.last_s);
    entry["frames"] = track.frames;
    AddVotes(entry, track.conclusion);
    faces.push_back(std::move(entry));
  }
  return faces;
}

}  // namespace

std::string EventJson(const std::string& source, const Event& event) {
  constexpr std::array kKinds{"appeared", "identified", "left"};
  Json json{{"event", kKinds[static_cast<std::size_t>(event.kind)]},
            {"source", source},
            {"track", event.track.id}};
  AddMoment(json, event.moment);
  AddName(json, event.decision);
  AddVotes(json, event.decision);
  AddDistance(json, event.decision);
  if (event.kind == EventKind::kLeft) json["last_seen"] = Seconds(event.track.last_s);
  return Line(json);
}

std::string FrameJson(const std::string& source, const FrameResult& result) {
  Json json{{"source", source}};
  AddMoment(json, result.frame.moment);
  json["faces"] = FacesJson(result.faces, result.frame.picture.size());
  return Line(json);
}

Json FacesJson(std::span<const FaceResult> faces, cv::Size picture) {
  Json list = Json::array();
  for (const FaceResult& face : faces) {
    Json entry{{"track", face.track}, {"box", BoxIn(face.box, picture)}};
    AddName(entry, face.decision);
    list.push_back(std::move(entry));
  }
  return list;
}

std::string IdentitiesJson(const std::string& file, const Identities& identities) {
  Json json{
      {"file", file},
      {"faces", identities.photo ? PhotoFaces(*identities.photo) : ClipFaces(identities.tracks)}};
  if (identities.damage) json["warning"] = *identities.damage;
  return Line(json);
}

std::string ErrorJson(const std::string& message) { return Line({{"error", message}}); }

Json PersonJson(const Person& person) {
  return {{"id", person.id}, {"name", person.name}, {"samples", person.samples}};
}

std::string PeopleJson(std::span<const Person> people) {
  Json json = Json::array();
  for (const Person& person : people) json.push_back(PersonJson(person));
  return Line(json);
}

}  // namespace facetally
