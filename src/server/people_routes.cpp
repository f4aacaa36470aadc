#include <algorithm>
#include <cmath>

#include "identify/audit.h"
#include "identify/people_edits.h"
#include "identify/training.h"
#include "server/json.h"
#include "sinks/json_lines.h"

namespace facetally::api {
namespace {

constexpr float kWeakQuality = 0.5F;

// Runs `look` on one state of the gallery and the person whom the path names.
template <typename Look>
Reply LookAtPerson(Service& service, const Request& request, const Look& look) {
  Reply reply;
  service.records.Use([&](const Gallery& gallery, const Sightings& /*sightings*/) {
    gallery.Read([&] { reply = look(gallery, RequirePerson(gallery, request.ids.front())); });
  });
  return reply;
}

// The same for a change, which is one transaction and leaves no trace of what it drops.
template <typename Change>
Reply ChangePerson(Service& service, const Request& request, const Change& change) {
  Reply reply;
  service.records.Change([&](Gallery& gallery, const Sightings& /*sightings*/) {
    RequirePerson(gallery, request.ids.front());  // Before Write, which would create a gallery.
    gallery.Write([&] { reply = change(gallery, RequirePerson(gallery, request.ids.front())); });
    gallery.Scrub();
  });
  return reply;
}

SampleId RequireSample(const Gallery& gallery, const Person& person, SampleId sample) {
  if (std::ranges::count(gallery.Samples(person.id), sample, &Sample::id) > 0) return sample;
  throw Refusal(404, "{} has no sample {}", person.name, sample);
}

RejectionId RequireRejection(const Gallery& gallery, const Person& person, RejectionId id) {
  for (const Rejection& rejection : gallery.Rejections()) {
    if (rejection.id == id && rejection.person == person.id) return id;
  }
  throw Refusal(404, "{} has no rejected face {}", person.name, id);
}

Json SamplesJson(const Service& service, const Gallery& gallery, const Person& person) {
  const std::vector<Sample> samples = gallery.Samples(person.id);
  const auto suspects =
      SuspectSamples(samples, person.id, gallery.MeanFaces(), service.recogniser.Get()->threshold(),
                     service.models.distances().same_person);
  std::map<OriginId, Origin> origins;
  for (const Origin& origin : gallery.Origins(person.id)) origins[origin.id] = origin;
  Json list = Json::array();
  for (const Sample& sample : samples) {
    const auto suspect = suspects.find(sample.id);
    const std::string resembles = suspect != suspects.end() ? suspect->second.value_or("") : "";
    list.push_back({{"id", sample.id},
                    {"source", origins[sample.origin].label},
                    {"enrolled_at", origins[sample.origin].enrolled_at},
                    {"quality", std::round(sample.quality * 100.0) / 100},
                    {"weak", sample.quality < kWeakQuality || sample.feature.empty()},
                    {"suspicious", suspect != suspects.end()},
                    {"resembles", resembles.empty() ? Json() : Json(resembles)}});
  }
  return list;
}

Reply ListPeople(Service& service, const Request& /*request*/) {
  Reply reply{200, kJson};
  service.records.Use([&](const Gallery& gallery, const Sightings& /*sightings*/) {
    reply.body = PeopleJson(gallery.People());
  });
  return reply;
}

Reply GetPerson(Service& service, const Request& request) {
  return LookAtPerson(service, request, [&](const Gallery& gallery, const Person& person) {
    Json json = PersonJson(person);
    json["faces"] = SamplesJson(service, gallery, person);
    json["rejections"] = Json::array();
    for (const Rejection& rejection : gallery.Rejections()) {
      if (rejection.person == person.id) json["rejections"].push_back({{"id", rejection.id}});
    }
    return JsonReply(json);
  });
}

Reply GetPortrait(Service& service, const Request& request) {
  return LookAtPerson(service, request, [](const Gallery& gallery, const Person& person) {
    std::vector<Sample> samples = gallery.Samples(person.id);
    std::erase_if(samples, [](const Sample& sample) { return sample.feature.empty(); });
    if (samples.empty()) return JpegReply("");
    // Typical as well as good, so that a mislabelled sample does not stand for the person.
    const Feature mean = CentreOf(samples);
    const auto merit = [&](const Sample& sample) {
      return sample.quality / 2 - CosineDistance(sample.feature, mean);
    };
    return JpegReply(gallery.Crop(std::ranges::max_element(samples, {}, merit)->id));
  });
}

Reply RenamePerson(Service& service, const Request& request) {
  const std::string name = NameIn(request);
  return ChangePerson(service, request, [&](Gallery& gallery, const Person& person) {
    if (const std::optional<Person> holder = gallery.Find(name);
        holder && holder->id != person.id) {
      throw Refusal(409, "somebody is called {} already; if they are one person, merge them",
                    holder->name);
    }
    gallery.Rename(person.id, name);
    return JsonReply(PersonJson(RequirePerson(gallery, person.id)));
  });
}

Reply MergePeople(Service& service, const Request& request) {
  const PersonId into = IdIn(request, "into");
  return ChangePerson(service, request, [&](Gallery& gallery, const Person& person) {
    MergePerson(gallery, person.id, RequirePerson(gallery, into).id, service.settings.training);
    return JsonReply(PersonJson(RequirePerson(gallery, into)));
  });
}

Reply RemovePerson(Service& service, const Request& request) {
  return ChangePerson(service, request, [&](Gallery& gallery, const Person& person) {
    ErasePerson(gallery, person.id, service.settings.training, NoProgress);
    return NoContent();
  });
}

Reply GetSample(Service& service, const Request& request) {
  return LookAtPerson(service, request, [&](const Gallery& gallery, const Person& person) {
    return JpegReply(gallery.Crop(RequireSample(gallery, person, request.ids.back())));
  });
}

Reply RemoveSample(Service& service, const Request& request) {
  return ChangePerson(service, request, [&](Gallery& gallery, const Person& person) {
    const SampleId sample = RequireSample(gallery, person, request.ids.back());
    if (person.samples == 1)
      throw Refusal(409, "that is the last sample of {}; remove the person instead", person.name);
    gallery.RemoveSample(sample);
    FitEveryone(gallery, service.settings.training, NoProgress);
    return NoContent();
  });
}

Reply GetRejection(Service& service, const Request& request) {
  return LookAtPerson(service, request, [&](const Gallery& gallery, const Person& person) {
    return JpegReply(gallery.RejectionCrop(RequireRejection(gallery, person, request.ids.back())));
  });
}

Reply RemoveRejection(Service& service, const Request& request) {
  return ChangePerson(service, request, [&](Gallery& gallery, const Person& person) {
    gallery.RemoveRejection(RequireRejection(gallery, person, request.ids.back()));
    return NoContent();
  });
}

}  // namespace
}  // namespace facetally::api

std::vector<facetally::Route> facetally::PeopleRoutes() {
  return {{"GET", "/api/people", api::ListPeople},
          {"GET", "/api/people/{id}", api::GetPerson},
          {"PATCH", "/api/people/{id}", api::RenamePerson},
          {"DELETE", "/api/people/{id}", api::RemovePerson},
          {"GET", "/api/people/{id}/face", api::GetPortrait},
          {"POST", "/api/people/{id}/merge", api::MergePeople},
          {"GET", "/api/people/{id}/samples/{sample}", api::GetSample},
          {"DELETE", "/api/people/{id}/samples/{sample}", api::RemoveSample},
          {"GET", "/api/people/{id}/rejections/{rejection}", api::GetRejection},
          {"DELETE", "/api/people/{id}/rejections/{rejection}", api::RemoveRejection}};
}
