#include "gallery/enroll/tagged.h"

#include <map>

#include "core/name.h"
#include "media/input/media_folder.h"
#include "media/input/tagged_faces.h"

namespace facetally {
namespace {

constexpr std::size_t kTaggedPhotosEach = 30;

struct TaggedPerson {
  std::string name;
  std::vector<Media> photos{};  // By path.
};

// The largest face of each of so many runs of photos, so that they span the person's albums.
std::vector<Media> SomeOf(const std::vector<Media>& photos) {
  const std::size_t count = std::min(photos.size(), kTaggedPhotosEach);
  std::vector<Media> some;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t first = i * photos.size() / count;
    some.push_back(std::ranges::max(
        std::span(photos).subspan(first, (i + 1) * photos.size() / count - first), {},
        [](const Media& photo) { return photo.region.value_or(cv::Rect2f()).area(); }));
  }
  return some;
}

}  // namespace

EnrollReport EnrollTagged(Workspace& workspace, const std::vector<Media>& photos,
                          const Monitor& monitor) {
  const MediaList list = ListMedia(photos);
  std::vector<Error> problems = list.problems;
  std::map<std::string, TaggedPerson> people;
  const Progress progress = monitor.Stage("Reading names");
  for (double done = 0; const Media& file : list.media) {
    progress(done++, static_cast<double>(list.media.size()));
    const std::optional<Error> failure = FailureOf([&] {
      if (!file.is_photo()) return;
      for (const TaggedFace& face : TaggedFacesOf(file.source)) {
        const std::string name = TidyName(face.name);
        TaggedPerson& person = people.try_emplace(NameKey(name), TaggedPerson{name}).first->second;
        person.photos.push_back({.source = file.source, .region = face.area});
      }
    });
    if (failure) problems.push_back(InContext("passed over " + file.source, *failure));
  }
  if (people.empty() && !problems.empty()) throw Error(problems.front());
  if (people.empty()) {
    throw Error(ErrorKind::kNoFace,
                "no photo has a named face in its XMP; let your photo tool write its face tags to "
                "the files or their sidecars first");
  }
  const std::vector<PlanRequest> requests = workspace.gallery().Read([&](const Gallery& gallery) {
    std::vector<PlanRequest> all;
    all.reserve(people.size());
    for (const auto& [key, person] : people)
      all.push_back(MakePlanRequest(gallery, person.name, SomeOf(person.photos)));
    return all;
  });
  return {EnrollAll(workspace, requests, {.self_contained = true}, monitor), problems, {}};
}

}  // namespace facetally
