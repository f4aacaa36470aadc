#include "archive/export/exports.h"
#include "archive/export/reel.h"
#include "archive/find.h"
#include "archive/groups.h"
#include "archive/indexing.h"
#include "archive/report.h"
#include "core/name.h"
#include "engine/library/engine_state.h"
#include "facetally/engine.h"
#include "gallery/corrections.h"
#include "redact/redact.h"

namespace facetally {

IndexReport Engine::Index(const std::vector<std::string>& paths, const std::stop_token& stop) {
  return state_->Call(stop, [&](Workspace& workspace, const Monitor& monitor) {
    return IndexFiles(workspace, paths, monitor, [&](const Error& error) {
      workspace.Warn({WarningKind::kSkippedInput, error.what()});
    });
  });
}

std::int64_t Engine::Forget(const std::vector<std::string>& paths) {
  return ForgetFiles(*state_->workspace(), paths);
}

std::vector<IndexedFile> Engine::Files() const { return ListFiles(*state_->workspace()); }

std::vector<Group> Engine::Groups() { return ListGroups(*state_->workspace()); }

Enrollment Engine::EnrollGroup(const std::string& name, GroupId group) {
  const std::shared_ptr<Workspace> workspace = state_->workspace();
  const Enrolled enrolled = NameGroup(*workspace, group, TidyName(name)).enrolled;
  for (const Warning& warning : enrolled.warnings) workspace->Warn(warning);
  return {enrolled.person, enrolled.added};
}

void Engine::MergeGroups(GroupId group, GroupId into) {
  facetally::MergeGroups(*state_->workspace(), {group}, into);
}

GroupId Engine::SplitGroup(GroupId group, const std::vector<std::int64_t>& sightings) {
  return facetally::SplitGroup(*state_->workspace(), group, sightings).group;
}

std::vector<Stretch> Engine::Find(const Query& query, const std::stop_token& stop) {
  return state_->Call(stop, [&](Workspace& workspace, const Monitor& monitor) {
    return FindStretches(workspace, query, monitor);
  });
}

std::vector<std::string> Engine::ExportStretches(const Query& query, const std::string& format,
                                                 const std::string& output,
                                                 const std::stop_token& stop) {
  return state_->Call(stop, [&](Workspace& workspace, const Monitor& monitor) {
    const std::vector<Stretch> stretches = FindStretches(workspace, query, monitor);
    if (format != "mp4")
      return facetally::ExportStretches(workspace, stretches, format, output, query.within);
    CutStretches(workspace, stretches, output, monitor);
    return std::vector{output};
  });
}

std::vector<Period> Engine::Report(bool by_day, const std::string& within) {
  return ReportAttendance(*state_->workspace(), by_day, within);
}

RedactReport Engine::Redact(const std::string& input, const std::string& output,
                            const RedactOptions& options, const std::stop_token& stop) {
  return state_->Call(stop, [&](Workspace& workspace, const Monitor& monitor) {
    return facetally::Redact(workspace, input, output, options, monitor);
  });
}

}  // namespace facetally
