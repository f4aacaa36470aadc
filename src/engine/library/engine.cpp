#include "facetally/engine.h"

#include <algorithm>

#include "engine/library/convert.h"
#include "engine/library/engine_state.h"
#include "gallery/backup/export.h"
#include "gallery/backup/import.h"
#include "gallery/identify.h"
#include "gallery/people_edits.h"
#include "gallery/train/train.h"
#include "inference/network.h"

namespace facetally {
namespace {

std::vector<Face> FacesFound(const Workspace& workspace, const Identities& found) {
  if (found.damage) workspace.Warn({WarningKind::kDamagedInput, *found.damage});
  return PublicFaces(found);
}

FaceOrMedia SideOf(const Comparable& side) {
  if (side.input) return MediaOf(*side.input);
  return FaceTemplate{side.embedding, side.quality};
}

}  // namespace

bool MayFork() { return !HasLoadedNetworks(); }

Engine::Engine(const EngineOptions& options) : state_(std::make_shared<EngineState>(options)) {}

Enrollment Engine::Enroll(const std::string& name, const std::vector<Input>& inputs,
                          const EnrollOptions& options, const std::stop_token& stop) {
  return state_->Call(stop, [&](Workspace& workspace, const Monitor& monitor) {
    EnrollRequest request{name,
                          {},
                          options.face,
                          {.span = options.span, .rotation = CheckedRotation(options.rotation)}};
    std::ranges::transform(inputs, std::back_inserter(request.sources), MediaOf);
    const Enrolled enrolled = EnrollOrThrow(workspace, request, monitor);
    for (const Warning& warning : enrolled.warnings) workspace.Warn(warning);
    return Enrollment{enrolled.person, enrolled.added};
  });
}

std::vector<Face> Engine::Identify(const Input& input, const TimeSpan& span,
                                   const std::stop_token& stop, int rotation) {
  return state_->Call(stop, [&](Workspace& workspace, const Monitor& monitor) {
    const ClipOptions clips{.span = span, .rotation = CheckedRotation(rotation)};
    return FacesFound(workspace, facetally::Identify(workspace, MediaOf(input), clips, monitor));
  });
}

std::vector<Identified> Engine::IdentifyMany(const std::vector<Input>& inputs,
                                             const std::stop_token& stop, int rotation) {
  return state_->Call(stop, [&](Workspace& workspace, const Monitor& monitor) {
    std::vector<Media> sources;
    std::ranges::transform(inputs, std::back_inserter(sources), MediaOf);
    std::vector<Identified> answers;
    IdentifyAll(workspace, sources, {.rotation = CheckedRotation(rotation)}, monitor,
                [&](const FileIdentities& answer) {
                  answers.push_back({answer.in_memory ? "" : answer.file,
                                     FacesFound(workspace, answer.found), answer.failure});
                });
    return answers;
  });
}

double Engine::Compare(const Comparable& first, const Comparable& second,
                       const std::stop_token& stop) {
  return state_->Call(stop, [&](Workspace& workspace, const Monitor& monitor) {
    return facetally::Compare(workspace, SideOf(first), SideOf(second), monitor);
  });
}

std::vector<Person> Engine::People() const { return ListPeople(*state_->workspace()); }

Person Engine::Rename(const std::string& name, const std::string& new_name) {
  return RenamePerson(*state_->workspace(), name, new_name).after;
}

Person Engine::Merge(const std::string& name, const std::string& into) {
  return MergePeople(*state_->workspace(), name, into).after;
}

Removal Engine::Remove(const std::string& name, const std::optional<std::string>& source,
                       const std::stop_token& stop) {
  return state_->Call(stop, [&](Workspace& workspace, const Monitor& monitor) {
    return source ? RemoveSource(workspace, name, *source, monitor).removed
                  : RemovePerson(workspace, name, monitor).removed;
  });
}

double Engine::Train(const TrainOptions& options, const std::stop_token& stop) {
  return state_->Call(stop, [&](Workspace& workspace, const Monitor& monitor) {
    const TrainReport report = facetally::Train(workspace, options, monitor);
    for (const Warning& warning : report.warnings) workspace.Warn(warning);
    return report.threshold;
  });
}

void Engine::Export(const std::string& file, bool with_rejections, bool with_sightings) const {
  const std::shared_ptr<Workspace> workspace = state_->workspace();
  if (const std::optional<Warning> warning =
          ExportGallery(*workspace, file, {with_rejections, with_sightings}).warning)
    workspace->Warn(*warning);
}

std::int64_t Engine::Import(const std::string& file, bool with_sightings) {
  return ImportGallery(*state_->workspace(), file, with_sightings).samples;
}

void Engine::Close() { state_->Close(); }

}  // namespace facetally
