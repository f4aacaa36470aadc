#include "gallery/review.h"

#include "gallery/people.h"
#include "history/grouping.h"
#include "history/naming.h"
#include "history/refresh.h"
#include "util/isolated_for.h"

namespace facetally {
namespace {

constexpr std::int64_t kGroupsToSuggestFrom = 500;
constexpr std::size_t kMostExamples = 20;

// Of those sightings that are still there; empty if none is.
FaceTemplate FaceOfSightings(const Sightings& sightings, std::span<const SightingId> ids) {
  std::vector<SightingFace> faces;
  for (const SightingId id : ids) {
    std::vector<SightingFace> own = sightings.Embeddings(id);
    if (own.empty()) own = EvidenceOf(sightings, sightings.Find(id).value_or(Sighting())).faces;
    for (SightingFace& face : own) {
      const bool fits = faces.empty() || face.embedding.size() == faces.front().embedding.size();
      if (fits && !face.embedding.empty()) faces.push_back(std::move(face));
    }
  }
  return faces.empty() ? FaceTemplate() : TemplateOf(faces);
}

std::vector<ReviewedFace> Review(Workspace& workspace, const FaceOwner& owner,
                                 const std::optional<std::span<const SightingId>>& examples) {
  owner.person != 0 ? RelabelIfBehind(workspace) : ReclusterIfBehind(workspace);
  const Comparison comparison = workspace.recogniser().Live().Get()->comparison();
  std::vector<ReviewedFace> list = workspace.gallery().Read([&](const Gallery& gallery) {
    const Index index = gallery.index();
    const std::vector<TrackFace> faces =
        owner.person != 0 ? index.FacesOfPerson(RequirePerson(gallery, owner.person).id)
                          : index.FacesOfGroup(owner.group);
    if (owner.person == 0 && faces.empty()) RequireGroup(gallery, owner.group);
    if (faces.empty()) return std::vector<ReviewedFace>();
    const Embedding mean = owner.person != 0 ? UsualFace(gallery, owner.person, comparison)
                                             : MeanEmbedding(EmbeddingsOfOnePack(faces));
    std::vector<FaceTemplate> mistakes;
    for (const SightingId& id : examples.value_or(std::span<const SightingId>()))
      mistakes.push_back(FaceOfSightings(gallery.sightings(), {&id, 1}));

    std::vector<ReviewedFace> reviewed;
    for (const TrackFace& face : faces) {
      const double distance = comparison.Distance(face, mean);
      const double to_mistake = comparison.LeastDistance(std::span(&face, 1), mistakes);
      if (examples && (face.confirmed ||
                       to_mistake > std::min(distance, comparison.Within(Certainty::kPossible))))
        continue;
      const bool far = distance > comparison.Within(Certainty::kPossible);
      reviewed.push_back({face.place, distance, far && !face.confirmed, face.confirmed});
    }
    return reviewed;
  });
  std::ranges::sort(list, {}, [](const ReviewedFace& face) {
    return std::tuple(face.confirmed, -face.distance, face.place.track);
  });
  return list;
}

}  // namespace

std::vector<Embedding> EmbeddingsOfOnePack(const std::vector<TrackFace>& faces) {
  std::vector<Embedding> embeddings;
  for (const TrackFace& face : faces) {
    if (face.embedding.size() == faces.back().embedding.size())
      embeddings.push_back(face.embedding);
  }
  return embeddings;
}

Embedding UsualFace(const Gallery& gallery, PersonId person, const Comparison& comparison) {
  std::map<OriginId, std::vector<Sample>> by_origin;
  for (Sample& sample : gallery.Samples(person)) {
    if (!sample.embedding.empty()) by_origin[sample.origin].push_back(std::move(sample));
  }
  std::vector<Embedding> agreeing;
  Embedding usual;
  for (const auto& [origin, samples] : by_origin) {
    if (!usual.empty() && !comparison.Same(TemplateOf(samples), usual, Certainty::kPossible))
      continue;
    for (const Sample& sample : samples) agreeing.push_back(sample.embedding);
    usual = MeanEmbedding(agreeing);
  }
  return usual;
}

std::vector<ReviewedFace> ReviewFaces(Workspace& workspace, const FaceOwner& owner) {
  return Review(workspace, owner, std::nullopt);
}

std::vector<ReviewedFace> FacesLike(Workspace& workspace, const FaceOwner& owner,
                                    const std::vector<SightingId>& corrected) {
  return Review(workspace, owner,
                std::span(corrected).first(std::min(corrected.size(), kMostExamples)));
}

std::vector<Suggestion> Suggest(Workspace& workspace, PersonId person) {
  ReclusterIfBehind(workspace);
  const std::shared_ptr<const Recogniser> recogniser = workspace.recogniser().Live().Get();
  if (recogniser->people() == 0) return {};
  std::vector<Suggestion> suggestions = workspace.gallery().Read([&](const Gallery& gallery) {
    const Index index = gallery.index();
    const Sightings sightings = gallery.sightings();
    const std::vector<Group> groups = index.Groups(0, kGroupsToSuggestFrom, /*hidden=*/false);
    std::vector<FaceTemplate> faces;
    faces.reserve(groups.size());
    for (const Group& group : groups)
      faces.push_back(FaceOfSightings(sightings, index.LongestOf(group.id, kTracksOfSuggestion)));
    std::vector<std::optional<Match>> matches(groups.size());
    IsolatedFor(groups.size(), [&](std::size_t i) {
      if (recogniser->Fits(faces[i].embedding)) matches[i] = recogniser->Nearest(faces[i]);
    });
    std::vector<Suggestion> found;
    for (std::size_t i = 0; const std::optional<Match>& match : matches) {
      const Group& group = groups[i++];
      if (match && (person == 0 || match->person == person) &&
          match->distance <= recogniser->comparison().Within(Certainty::kPossible) &&
          !index.IsBesidePerson(group.id, match->person))
        found.push_back({group, *match});
    }
    return found;
  });
  std::ranges::stable_sort(suggestions, {},
                           [](const Suggestion& one) { return one.match.distance; });
  return suggestions;
}

std::map<PersonId, Appearances> CountAppearances(Workspace& workspace) {
  RelabelIfBehind(workspace);
  return workspace.gallery().Read(
      [](const Gallery& gallery) { return gallery.index().CountAppearances(); });
}

}  // namespace facetally
