#include "archive/export/tables.h"

#include "util/csv.h"
#include "util/json.h"
#include "util/time.h"

namespace facetally {
namespace {

Json PresenceObject(const Period::Presence& person) {
  Json json{{"name", person.name}, {"seconds", Seconds(person.seconds)}};
  for (const auto& [key, moment] :
       {std::pair(std::string("first"), person.first), {"last", person.last}}) {
    json[key] = Seconds(moment.time_s);
    json[key + "_file"] = moment.file->path;
    json[key + "_at"] = UtcText(moment.file->at_s + moment.time_s);
  }
  return json;
}

Json PeriodHead(const Period& period) {
  return {{"file", period.file.empty() ? Json() : Json(period.file)}, {"day", period.day}};
}

}  // namespace

std::string Caption(const Stretch& stretch) {
  return stretch.names.empty() ? "unknown" : fmt::format("{}", fmt::join(stretch.names, ", "));
}

Json GroupObject(const Group& group) {
  return {{"id", group.id},
          {"seconds", Seconds(group.seconds)},
          {"files", group.files},
          {"tracks", group.tracks}};
}

Json FileObject(const IndexedFile& file) {
  return {{"id", file.id},
          {"file", file.path},
          {"at", UtcText(file.at_s)},
          {"seconds", Seconds(file.length_s)},
          {"width", file.size.width},
          {"height", file.size.height}};
}

Json StretchObjects(std::span<const Stretch> stretches) {
  Json list = Json::array();
  for (const Stretch& stretch : stretches) {
    const IndexedFile& file = *stretch.file;
    list.push_back({{"file", file.path},
                    {"start", Seconds(stretch.start_s)},
                    {"end", Seconds(stretch.end_s)},
                    {"name", stretch.names.empty() ? Json() : Json(Caption(stretch))},
                    {"time", Seconds(stretch.time_s)},
                    {"box", stretch.box.empty() ? Json() : Box(stretch.box)},
                    {"names", stretch.names},
                    {"at", UtcText(file.at_s + stretch.start_s)},
                    {"file_id", file.is_camera() ? Json() : Json(file.id)},
                    {"sighting", stretch.sighting}});
  }
  return list;
}

std::string GroupsJson(std::span<const Group> groups) {
  Json list = Json::array();
  for (const Group& group : groups) list.push_back(GroupObject(group));
  return Line(list);
}

std::string FilesJson(std::span<const IndexedFile> files) {
  Json list = Json::array();
  for (const IndexedFile& file : files) list.push_back(FileObject(file));
  return Line(list);
}

std::string StretchesJson(std::span<const Stretch> stretches) {
  return Line(StretchObjects(stretches));
}

std::string StretchLines(std::span<const Stretch> stretches) {
  std::string lines;
  for (const Json& stretch : StretchObjects(stretches)) lines += Line(stretch) + '\n';
  return lines;
}

std::string StretchesCsv(std::span<const Stretch> stretches) {
  return CsvTable({"file", "start", "end", "name", "time", "at"}, StretchObjects(stretches));
}

std::string PeriodsJson(std::span<const Period> periods) {
  Json list = Json::array();
  for (const Period& period : periods) {
    Json& json = list.emplace_back(PeriodHead(period));
    json["people"] = Json::array();
    for (const Period::Presence& person : period.people)
      json["people"].push_back(PresenceObject(person));
    json["absent"] = period.absent;
  }
  return Line(list);
}

std::string PeriodsCsv(std::span<const Period> periods) {
  Json rows = Json::array();
  for (const Period& period : periods) {
    const auto add = [&](Json row, bool present) {
      row.update(PeriodHead(period));
      row["present"] = present;
      rows.push_back(std::move(row));
    };
    for (const Period::Presence& person : period.people) add(PresenceObject(person), true);
    for (const std::string& name : period.absent) add({{"name", name}, {"seconds", 0}}, false);
  }
  return CsvTable(
      {"file", "day", "name", "present", "seconds", "first", "last", "first_at", "last_at"}, rows);
}

}  // namespace facetally
