#include "gallery/enroll/registration.h"

#include "gallery/enroll/enroll.h"
#include "gallery/identify.h"
#include "gallery/learning.h"
#include "gallery/train/fit.h"
#include "recognition/gallery_pack.h"
#include "util/log.h"
#include "util/text.h"

namespace facetally {
namespace {

constexpr std::string_view kRegisteredLabel = "deepstack:";

std::vector<Origin> OriginsOf(const Gallery& gallery, const std::string& name) {
  return gallery.Origins(gallery.Find(name).value_or(Person()).id);
}

bool IsRegistered(const Origin& origin) { return origin.label.starts_with(kRegisteredLabel); }

void RegisterWithoutSamples(Workspace& workspace, const std::string& name,
                            const std::string& label) {
  const FaceModels& models = workspace.packs().Models();
  workspace.writer().Change([&](Gallery& gallery) {
    gallery.Write([&] {
      RequireSamePack(gallery, models);
      AdoptPack(gallery, models);
      gallery.RetireSeenIds();
      const std::optional<Person> known = gallery.Find(name);
      const PersonId person = known ? known->id : gallery.AddPerson(name);
      if (std::ranges::count(gallery.Origins(person), label, &Origin::label) == 0)
        gallery.AddSamples(person, {label, "", 0, TimeSpan().end_s}, {});
    });
  });
}

}  // namespace

bool Register(Workspace& workspace, const std::string& name, std::vector<Media> photos,
              const Monitor& monitor) {
  for (Media& photo : photos)
    photo.label = std::string(kRegisteredLabel) + photo.label.substr(photo.label.find(':') + 1);
  const bool listed = workspace.gallery().Read(
      [&](const Gallery& gallery) { return !OriginsOf(gallery, name).empty(); });
  const std::optional<Error> refusal = FailureOf([&] {
    EnrollOrThrow(workspace, {.name = name, .sources = photos, .by_program = true}, monitor);
  });
  if (!refusal) return listed;
  const auto has_face = [&](const Media& photo) {
    return !Identify(workspace, photo, {}, monitor).photo.value_or(FrameResult()).faces.empty();
  };
  if (refusal->kind() != ErrorKind::kNoFace || std::ranges::none_of(photos, has_face))
    throw Error(*refusal);
  RegisterWithoutSamples(workspace, name, photos.front().label);
  workspace.Warn({WarningKind::kSkippedInput,
                  fmt::format("the face in {} is too poor to know {} by, so it adds no sample",
                              photos.front().label, name)});
  return listed;
}

std::vector<std::string> RegisteredNames(const Workspace& workspace) {
  return workspace.gallery().Read([](const Gallery& gallery) {
    std::vector<std::string> names;
    for (const Person& person : gallery.People()) {
      if (person.samples > 0 || !gallery.Origins(person.id).empty()) names.push_back(person.name);
    }
    return names;
  });
}

void Unregister(Workspace& workspace, const std::string& name) {
  const auto has_any = [&](const Gallery& gallery) {
    return std::ranges::any_of(OriginsOf(gallery, name), IsRegistered);
  };
  if (!workspace.gallery().Read(has_any)) return;
  const FaceModels& models = workspace.packs().Models();
  std::int64_t photos = 0;
  workspace.writer().Change([&](Gallery& gallery) {
    gallery.Write([&] {
      for (const Origin& origin : OriginsOf(gallery, name)) {
        if (!IsRegistered(origin)) continue;
        gallery.RemoveOrigin(origin.id);
        ++photos;
      }
      DropLearntUnlikeGiven(gallery, gallery.Find(name).value_or(Person()).id,
                            Comparison(models.distances()));
      FitEveryone(gallery, workspace.config().training, NoProgress);
    });
    workspace.writer().Scrub(gallery, Scrubbed::kPeople);
  });
  log::Info("A client took back {} that it had registered.", Count(photos, "photo"));
}

}  // namespace facetally
