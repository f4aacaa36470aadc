#include "gallery/identify.h"

#include <utility>

#include "gallery/enroll/subjects.h"
#include "media/input/media_folder.h"
#include "media/input/source_name.h"
#include "pipeline/files/identify_file.h"

namespace facetally {
namespace {

void RequireFile(const Media& media) {
  if (!media.picture && KindOf(media.source) != SourceKind::kFile)
    throw MakeError(ErrorKind::kLiveSource, "{} is not a file", PublicName(media.source));
}

void IdentifyEach(Workspace& workspace, std::span<const Media> files, const ClipOptions& clips,
                  const Monitor& monitor,
                  const std::function<void(const FileIdentities&)>& deliver) {
  const MediaReader reader = clips.ReaderOf(workspace, monitor);
  [[maybe_unused]] const std::future<void> loading = reader.models.PrepareAside();
  const RecogniserSlot recogniser(workspace.recogniser().Current(monitor));
  std::vector<FileIdentities> answers(files.size());
  const auto identify = [&](std::size_t i, const Progress& progress) {
    FileIdentities& answer = answers[i];
    answer.file = PublicName(files[i].source);
    answer.failure =
        FailureOf([&] { answer.found = IdentifyFile(files[i], reader, recogniser, progress); });
    if (answer.failure && answer.file != "-" &&
        std::string_view(answer.failure->what()).find(answer.file) == std::string_view::npos) {
      answer.failure = InContext(answer.file, *answer.failure);
    }
  };
  RunBatch(files, reader.pipeline.threads, monitor.Stage("Identifying"), identify,
           [&](std::size_t i) {
             if (const std::optional<Warning>& hint = answers[i].found.hint) workspace.Warn(*hint);
             deliver(std::exchange(answers[i], {}));
           });
}

}  // namespace

Identities Identify(Workspace& workspace, const Media& file, const ClipOptions& clips,
                    const Monitor& monitor) {
  FileIdentities only;
  IdentifyEach(workspace, {&file, 1}, clips, monitor,
               [&](const FileIdentities& answer) { only = answer; });
  if (only.failure) throw Error(*only.failure);
  return std::move(only.found);
}

void IdentifyAll(Workspace& workspace, const std::vector<Media>& sources, const ClipOptions& clips,
                 const Monitor& monitor,
                 const std::function<void(const FileIdentities&)>& deliver) {
  const MediaList list = ListMedia(sources);
  for (const Error& problem : list.problems) deliver({"", {}, problem});
  IdentifyEach(workspace, list.media, clips, monitor, deliver);
}

FaceTemplate MainFaceOf(Workspace& workspace, const Media& file, const Monitor& monitor) {
  RequireFile(file);
  MediaReader reader = workspace.Reader(workspace.packs().Models(monitor), monitor);
  reader.source.self_contained = true;
  const Subject subject = ReadSubjects({&file, 1}, reader, monitor.Stage("Reading")).front();
  if (subject.faces.empty())
    throw MakeError(ErrorKind::kNoFace, "{} has no usable face", subject.file);
  return TemplateOf(subject.faces);
}

float Compare(Workspace& workspace, const Media& first, const Media& second,
              const Monitor& monitor) {
  RequireFile(first);
  RequireFile(second);
  const FaceModels& models = workspace.packs().ModelsForAnyGallery(monitor);
  const std::vector<Subject> subjects = ReadSubjects(
      std::array{first, second}, workspace.Reader(models, monitor), monitor.Stage("Comparing"));
  for (const Subject& subject : subjects) {
    if (!subject.faces.empty()) continue;
    throw MakeError(ErrorKind::kNoFace, "the {} picture ({}) has no usable face",
                    &subject == subjects.data() ? "first" : "second", subject.file);
  }
  return Comparison(models.distances())
      .Distance(TemplateOf(subjects[0].faces), TemplateOf(subjects[1].faces));
}

}  // namespace facetally
