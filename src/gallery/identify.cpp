#include "gallery/identify.h"

#include <cmath>
#include <utility>

#include "gallery/enroll/subjects.h"
#include "media/input/media_folder.h"
#include "media/input/source_name.h"
#include "pipeline/files/identify_file.h"

namespace facetally {
namespace {

void RequireFile(const Media& media) {
  if (!media.in_memory() && KindOf(media.source) != SourceKind::kFile)
    throw MakeError(ErrorKind::kLiveSource, "{} is not a file", PublicName(media.source));
}

FaceTemplate Checked(FaceTemplate face, const char* which) {
  if (face.embedding.empty())
    throw MakeError(ErrorKind::kNoFace, "the {} face is too poor to have an embedding", which);
  face.embedding = Normalised(std::move(face.embedding));
  if (!(CosineDistance(face.embedding, face.embedding) < 0.5F) ||
      !std::ranges::all_of(face.embedding, [](float value) { return std::isfinite(value); }))
    throw InvalidArgument("the {} embedding must hold finite numbers, and not only zeros", which);
  return face;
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
    answer.in_memory = files[i].in_memory();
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

float Compare(Workspace& workspace, const FaceOrMedia& first, const FaceOrMedia& second,
              const Monitor& monitor) {
  std::vector<Media> files;
  for (const FaceOrMedia* side : {&first, &second}) {
    if (const auto* file = std::get_if<Media>(side)) RequireFile(files.emplace_back(*file));
  }
  const FaceModels& models = workspace.packs().ModelsForAnyGallery(monitor);
  const std::vector<Subject> subjects =
      ReadSubjects(files, workspace.Reader(models, monitor), monitor.Stage("Comparing"));
  auto next = subjects.begin();
  const auto face_of = [&](const FaceOrMedia& side, const char* which) {
    if (const auto* face = std::get_if<FaceTemplate>(&side)) return Checked(*face, which);
    const Subject& subject = *next++;
    if (!subject.faces.empty()) return TemplateOf(subject.faces);
    throw MakeError(ErrorKind::kNoFace, "the {} picture ({}) has no usable face", which,
                    subject.file);
  };
  const FaceTemplate a = face_of(first, "first");
  const FaceTemplate b = face_of(second, "second");
  const DistanceScale& scale = models.distances();
  const std::size_t length = scale.mean_face.empty() ? a.embedding.size() : scale.mean_face.size();
  if (a.embedding.size() != length || b.embedding.size() != length)
    throw InvalidArgument("embeddings of {} and {} numbers are not both from the pack {}",
                          a.embedding.size(), b.embedding.size(), models.pack().manifest().name);
  return Comparison(scale).Distance(a, b);
}

}  // namespace facetally
