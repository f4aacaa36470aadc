#include "gallery/removal/scene_covers.h"

#include <map>
#include <ranges>

#include "history/grouping.h"
#include "media/jpeg.h"
#include "pipeline/files/photo_faces.h"
#include "redact/paint.h"
#include "util/isolated_for.h"

namespace facetally {
namespace {

constexpr double kInViewUntrackedS = 3;  // Before a track begins, and after it ends.
constexpr std::size_t kMostOtherScenes = 1000;
constexpr std::size_t kScenesAtOnce = 32;

struct Scene {
  std::int64_t visit = 0;
  std::vector<const Sighting*> beside{};  // The person's sightings during that visit.
};

// The newest first.
std::vector<Scene> ListScenes(const Sightings& sightings, std::span<const Sighting> theirs) {
  std::multimap<std::string, const Sighting*> by_camera;
  for (const Sighting& own : theirs) {
    if (own.file == 0) by_camera.emplace(own.source, &own);
  }
  std::map<std::int64_t, Scene> scenes;
  for (const bool hidden : {false, true}) {
    for (const Sighting& part : sightings.List({.hidden = hidden, .in_visits = true})) {
      Scene& scene = scenes.try_emplace(part.visit, Scene{part.visit}).first->second;
      for (auto [entry, end] = by_camera.equal_range(part.source); entry != end; ++entry) {
        const Sighting& own = *entry->second;
        if (own.visit == part.visit || (own.at_s - kInViewUntrackedS <= part.at_s + part.length_s &&
                                        part.at_s <= own.at_s + own.length_s + kInViewUntrackedS))
          scene.beside.push_back(&own);
      }
    }
  }
  std::vector<Scene> list;
  for (auto& [visit, scene] : std::views::reverse(scenes)) list.push_back(std::move(scene));
  return list;
}

bool MayBeTheirs(const FaceResult& face, PersonId person, const Scene& scene,
                 const Recogniser& recogniser) {
  const Decision& decision = face.decision;
  if (decision.person() != 0 || scene.beside.empty()) return decision.person() == person;
  return !face.quality.good_look() || face.embedding.empty() ||
         (decision.nearest && decision.nearest->person == person &&
          decision.certainty >= Certainty::kPossible) ||
         std::ranges::any_of(scene.beside, [&](const Sighting* own) {
           return recogniser.comparison().Same(own->centre, {face.embedding, face.quality.score},
                                               Certainty::kPossible);
         });
}

// Empty if there is nothing to cover.
std::string Without(PersonId person, const std::string& jpeg, const Scene& scene,
                    const FaceModels& models, const Recogniser& recogniser) {
  const cv::Mat image = DecodeJpeg(jpeg);
  if (image.empty()) return "";
  const Picture picture(image);
  Covers covers;
  for (const FaceResult& face : IdentifyPhotoFaces(picture, models, {}, recogniser)) {
    if (MayBeTheirs(face, person, scene, recogniser))
      covers.hidden.push_back(BoxToCover(face.box, face.tilt));
  }
  return covers.hidden.empty() ? "" : EncodeJpeg(Covered(picture, covers));
}

}  // namespace

std::int64_t CoverInScenes(const Sightings& sightings, PersonId person,
                           std::span<const Sighting> theirs, const FaceModels& models,
                           const Recogniser& recogniser, const Progress& progress) {
  std::vector<Scene> scenes;
  std::size_t others = 0;
  for (Scene& scene : ListScenes(sightings, theirs)) {
    if (!scene.beside.empty() || ++others <= kMostOtherScenes) scenes.push_back(std::move(scene));
  }
  std::int64_t changed = 0;
  for (std::size_t first = 0; first < scenes.size(); first += kScenesAtOnce) {
    const std::size_t count = std::min(kScenesAtOnce, scenes.size() - first);
    std::vector<std::string> stored(count);
    for (std::size_t i = 0; i < count; ++i) stored[i] = sightings.Scene(scenes[first + i].visit);
    std::vector<std::string> covered(count);
    IsolatedFor(count, [&](std::size_t i) {
      covered[i] = Without(person, stored[i], scenes[first + i], models, recogniser);
    });
    for (std::size_t i = 0; i < count; ++i) {
      if (covered[i].empty()) continue;
      sightings.SetScene(scenes[first + i].visit, covered[i]);
      ++changed;
    }
    progress(static_cast<double>(first + count), static_cast<double>(scenes.size()));
  }
  return changed;
}

std::int64_t DropScenesBeside(const Sightings& sightings, std::span<const Sighting> theirs) {
  std::int64_t dropped = 0;
  for (const Scene& scene : ListScenes(sightings, theirs)) {
    if (scene.beside.empty()) continue;
    sightings.SetScene(scene.visit, "");
    ++dropped;
  }
  return dropped;
}

}  // namespace facetally
