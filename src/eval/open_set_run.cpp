#include "eval/open_set_run.h"

#include "gallery/enroll/enroll.h"
#include "gallery/enroll/subjects.h"
#include "media/input/media_folder.h"

namespace facetally {

std::vector<std::string> OpenSetFolders::Files() const {
  std::vector<std::string> files;
  for (const std::string& folder : {enroll, probe, strangers}) {
    for (const Media& media : MediaIn(folder)) files.push_back(media.source);
  }
  return files;
}

OpenSetRun::OpenSetRun(Workspace& workspace, const OpenSetFolders& folders,
                       const Monitor& monitor) {
  const FaceModels& models = workspace.packs().ModelsForAnyGallery(monitor);
  gallery_ = EnrollInMemory(workspace, models, folders.enroll, monitor);

  std::vector<Media> files;
  const auto add = [&](const std::string& folder, const std::optional<Person>& truth) {
    for (const Media& file : MediaIn(folder)) {
      files.push_back(file);
      probes_.push_back({{}, truth});
    }
  };
  for (const std::filesystem::path& folder : ListSubfolders(folders.probe)) {
    const std::string name = folder.filename();
    const std::optional<Person> person = gallery_.Find(name);
    if (!person)
      workspace.Warn(
          {WarningKind::kOther, name + " is not enrolled, so their probes count as missed"});
    add(folder, person.value_or(Person{0, name}));
  }
  if (probes_.empty())
    throw BadInput("{} has no folders; --probe wants DIR/<person>/<clips and photos>",
                   folders.probe);
  add(folders.strangers, std::nullopt);

  std::vector<Subject> subjects = ReadSubjects(files, workspace.Reader(models, monitor),
                                               monitor.Stage("Reading probes and strangers"));
  for (std::size_t i = 0; i < probes_.size(); ++i) probes_[i].subject = std::move(subjects[i]);
  results_ = EvaluateOpenSet(gallery_, probes_, models, workspace.config());
}

}  // namespace facetally
