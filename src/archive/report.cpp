#include "archive/report.h"

#include <set>

#include "archive/find.h"
#include "gallery/people.h"
#include "util/time.h"

namespace facetally {

std::vector<Period> ReportAttendance(Workspace& workspace, bool by_day, const std::string& within) {
  workspace.RequirePeople();
  const std::vector<Stretch> stretches = FindStretches(workspace, {.within = within}, {});
  const auto key_of = [&](const IndexedFile& file) {
    return std::pair(by_day ? "" : file.path, LocalDay(file.at_s));
  };
  std::map<std::pair<std::string, std::string>, std::map<std::string, Period::Presence>> seen;
  for (const IndexedFile& file : FilesWithin(workspace, within)) seen[key_of(file)];

  const auto clock = [](const Period::Moment& moment) { return moment.file->at_s + moment.time_s; };
  for (const Stretch& stretch : stretches) {
    const Period::Presence one{
        stretch.names.front(), 0, {stretch.file, stretch.start_s}, {stretch.file, stretch.end_s}};
    Period::Presence& all = seen[key_of(*stretch.file)].try_emplace(one.name, one).first->second;
    all.seconds += stretch.end_s - stretch.start_s;
    if (clock(one.first) < clock(all.first)) all.first = one.first;
    if (clock(one.last) > clock(all.last)) all.last = one.last;
  }

  std::set<std::string> everyone;
  for (const Person& person : ListPeople(workspace)) everyone.insert(person.name);
  std::vector<Period> periods;
  for (const auto& [key, present] : seen) {
    Period& period = periods.emplace_back(Period{key.first, key.second});
    for (const std::string& name : everyone)
      present.contains(name) ? period.people.push_back(present.at(name))
                             : period.absent.push_back(name);
    std::ranges::stable_sort(period.people, std::greater(), &Period::Presence::seconds);
  }
  return periods;
}

}  // namespace facetally
