#include "gallery/people.h"

#include <algorithm>
#include <map>

#include "gallery/train/audit.h"

namespace facetally {
namespace {

template <typename Look>
auto LookAt(const Workspace& workspace, const PersonRef& who, const Look& look) {
  return workspace.gallery().Read(
      [&](const Gallery& gallery) { return look(gallery, RequirePerson(gallery, who)); });
}

std::vector<RejectionId> RejectionsOf(const Gallery& gallery, const Person& person) {
  std::vector<RejectionId> ids;
  for (const Rejection& rejection : gallery.Rejections()) {
    if (rejection.person == person.id) ids.push_back(rejection.id);
  }
  return ids;
}

}  // namespace

Person RequirePerson(const Gallery& gallery, const PersonRef& who) {
  if (const auto* name = std::get_if<std::string>(&who)) return gallery.Require(*name);
  const PersonId id = std::get<PersonId>(who);
  if (std::optional<Person> found = gallery.FindById(id)) return std::move(*found);
  throw MakeError(ErrorKind::kNoSuchPerson,
                  "there is no person {}; they may have been removed or merged", id);
}

void RequireSample(const Gallery& gallery, const Person& person, SampleId sample) {
  if (gallery.HasSample(person.id, sample)) return;
  throw MakeError(ErrorKind::kNotFound, "{} has no sample {}", person.name, sample);
}

void RequireRejection(const Gallery& gallery, const Person& person, RejectionId rejection) {
  if (std::ranges::count(RejectionsOf(gallery, person), rejection) > 0) return;
  throw MakeError(ErrorKind::kNotFound, "{} has no rejected face {}", person.name, rejection);
}

std::vector<Person> ListPeople(const Workspace& workspace) {
  return workspace.gallery().Read(std::mem_fn(&Gallery::People));
}

PersonSources ListSources(const Workspace& workspace, const PersonRef& who) {
  return LookAt(workspace, who, [](const Gallery& gallery, const Person& person) {
    return PersonSources{person, gallery.Origins(person.id)};
  });
}

PersonReview ReviewPerson(Workspace& workspace, const PersonRef& who) {
  const Comparison comparison = workspace.recogniser().Live().Get()->comparison();
  return LookAt(workspace, who, [&](const Gallery& gallery, const Person& person) {
    const std::vector<Sample> samples = gallery.Samples(person.id);
    const std::vector<Origin> all = gallery.Origins(person.id);
    const auto suspects = SuspectSamples(samples, all, person.id, gallery.MeanFaces(), comparison);
    std::map<OriginId, Origin> origins;
    for (const Origin& origin : all) origins[origin.id] = origin;
    PersonReview review{person, {}, RejectionsOf(gallery, person)};
    for (const Sample& sample : samples) {
      const auto suspect = suspects.find(sample.id);
      const bool suspicious = suspect != suspects.end();
      review.samples.push_back({sample.id, origins[sample.origin], sample.quality,
                                sample.quality < kWeakQuality || sample.embedding.empty(),
                                suspicious, suspicious ? suspect->second : std::nullopt});
    }
    return review;
  });
}

std::string Portrait(const Workspace& workspace, const PersonRef& who) {
  return LookAt(workspace, who, [](const Gallery& gallery, const Person& person) {
    std::vector<Sample> samples = gallery.Samples(person.id);
    std::erase_if(samples, [](const Sample& sample) { return sample.embedding.empty(); });
    if (samples.empty()) return std::string();
    // Typical as well as good, so that a mislabelled sample does not stand for the person.
    const Embedding mean = TemplateOf(samples).embedding;
    const auto merit = [&](const Sample& sample) {
      return sample.quality / 2 - CosineDistance(sample.embedding, mean);
    };
    return gallery.Crop(std::ranges::max_element(samples, {}, merit)->id);
  });
}

std::string SampleCrop(const Workspace& workspace, const PersonRef& who, SampleId sample) {
  return LookAt(workspace, who, [&](const Gallery& gallery, const Person& person) {
    RequireSample(gallery, person, sample);
    return gallery.Crop(sample);
  });
}

std::string RejectionCrop(const Workspace& workspace, const PersonRef& who, RejectionId rejection) {
  return LookAt(workspace, who, [&](const Gallery& gallery, const Person& person) {
    RequireRejection(gallery, person, rejection);
    return gallery.RejectionCrop(rejection);
  });
}

}  // namespace facetally
