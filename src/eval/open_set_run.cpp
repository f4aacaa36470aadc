#include "eval/open_set_run.h"

#include "gallery/enroll/enroll.h"
#include "gallery/enroll/subjects.h"
#include "media/input/media_folder.h"

namespace facetally {

OpenSetRun::OpenSetRun(Workspace& workspace, const std::vector<LabelledSet>& sets,
                       const Monitor& monitor) {
  const FaceModels& models = workspace.packs().ModelsForAnyGallery(monitor);
  for (const LabelledSet& set : sets) {
    gallery_ = EnrollInMemory(workspace, models, set.enroll, monitor);
    people_ += gallery_.CountPeople();
    std::vector<Probe>& probes = probes_.emplace_back(ReadProbes(workspace, set, monitor));
    for (Probe& probe : probes) {
      if (sets.size() > 1) probe.folder = set.name;
    }
    std::vector<OpenSetResult> own = EvaluateOpenSet(gallery_, probes, models, workspace.config());
    for (std::size_t i = 0; i < results_.size(); ++i)
      std::ranges::copy(results_[i].trials, std::back_inserter(own[i].trials));
    results_ = std::move(own);
  }
}

std::vector<Probe> OpenSetRun::ReadProbes(Workspace& workspace, const LabelledSet& folders,
                                          const Monitor& monitor) const {
  std::vector<Probe> probes;
  std::vector<Media> files;
  const auto add = [&](const std::string& folder, const std::optional<Person>& truth) {
    for (const Media& file : MediaIn(folder)) {
      files.push_back(file);
      const std::filesystem::path inside =
          std::filesystem::path(file.source).lexically_relative(folder);
      const std::string part = inside.has_parent_path() ? "/" + inside.begin()->string() : "";
      probes.push_back({{}, truth, truth ? "probe/" + truth->name : "strangers" + part});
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
  if (probes.empty())
    throw BadInput("{} has no folders; --probe wants DIR/<person>/<clips and photos>",
                   folders.probe);
  add(folders.strangers, std::nullopt);

  std::vector<Subject> subjects =
      ReadSubjects(files, workspace.Reader(workspace.packs().ModelsForAnyGallery(monitor), monitor),
                   monitor.Stage("Reading probes and strangers"));
  for (std::size_t i = 0; i < probes.size(); ++i) probes[i].subject = std::move(subjects[i]);
  return probes;
}

}  // namespace facetally
