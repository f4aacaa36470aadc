// The engine's methods for archives. Results are tuples, in the order of the package's fields.

#include "python/bound_engine.h"

namespace facetally::python {
namespace {

using Strings = std::vector<std::string>;
using QueryFields = std::tuple<Strings, std::optional<GroupId>, std::string, std::string>;

py::object AsPath(const std::string& path) {
  return py::reinterpret_steal<py::object>(
      PyUnicode_DecodeFSDefaultAndSize(path.data(), std::ssize(path)));
}

Query AsQuery(const QueryFields& fields) {
  const auto& [names, group, like, within] = fields;
  return {names, group, like, within};
}

py::tuple FileTuple(const IndexedFile& file) {
  return py::make_tuple(file.id, AsPath(file.path), file.at_s, file.length_s, file.size.width,
                        file.size.height);
}

py::tuple StretchTuple(const Stretch& stretch) {
  const cv::Rect& box = stretch.box;
  return py::make_tuple(
      AsPath(stretch.file->path), stretch.start_s, stretch.end_s, stretch.names, stretch.time_s,
      box.empty() ? py::object(py::none())
                  : py::object(py::make_tuple(box.x, box.y, box.width, box.height)),
      stretch.sighting, stretch.file->at_s + stretch.start_s);
}

py::tuple PeriodTuple(const Period& period) {
  const auto presence = [](const Period::Presence& person) {
    return py::make_tuple(person.name, person.seconds, person.first.time_s,
                          AsPath(person.first.file->path), person.last.time_s,
                          AsPath(person.last.file->path));
  };
  return py::make_tuple(AsPath(period.file), period.day, ListOf(period.people, presence),
                        period.absent);
}

py::tuple MomentTuple(const ReviewMoment& moment) {
  return py::make_tuple(
      moment.start_s, moment.end_s, moment.track, moment.reason,
      py::make_tuple(moment.box.x, moment.box.y, moment.box.width, moment.box.height));
}

void BindGroups(py::class_<BoundEngine>& engine) {
  engine
      .def("groups",
           [](BoundEngine& self) {
             return ListOf(self.Call(&Engine::Groups), [](const Group& group) {
               return py::make_tuple(group.id, group.seconds, group.files, group.tracks);
             });
           })
      .def("enroll_group",
           [](BoundEngine& self, const std::string& name, GroupId group) {
             return AsTuple(self.Call(&Engine::EnrollGroup, name, group));
           })
      .def("merge_groups", [](BoundEngine& self, GroupId group,
                              GroupId into) { self.Call(&Engine::MergeGroups, group, into); })
      .def("split_group",
           [](BoundEngine& self, GroupId group, const std::vector<std::int64_t>& sightings) {
             return self.Call(&Engine::SplitGroup, group, sightings);
           });
}

}  // namespace

void BindArchive(py::class_<BoundEngine>& engine) {
  BindGroups(engine);
  engine
      .def("index", [](BoundEngine& self,
                       const Strings& paths) { return AsTuple(self.Call(&Engine::Index, paths)); })
      .def("forget", [](BoundEngine& self,
                        const Strings& paths) { return self.Call(&Engine::Forget, paths); })
      .def("files", [](BoundEngine& self) { return ListOf(self.Call(&Engine::Files), FileTuple); })
      .def("find",
           [](BoundEngine& self, const QueryFields& query) {
             return ListOf(self.Call(&Engine::Find, AsQuery(query)), StretchTuple);
           })
      .def("export_stretches",
           [](BoundEngine& self, const QueryFields& query, const std::string& format,
              const std::string& output) {
             return ListOf(self.Call(&Engine::ExportStretches, AsQuery(query), format, output),
                           AsPath);
           })
      .def("report",
           [](BoundEngine& self, bool by_day, const std::string& within) {
             return ListOf(self.Call(&Engine::Report, by_day, within), PeriodTuple);
           })
      .def("redact", [](BoundEngine& self, const std::string& input, const std::string& output,
                        const Strings& keep, const Strings& hide, std::optional<int> style,
                        const std::string& plan) {
        RedactOptions options{keep, hide, std::nullopt, plan};
        if (style) options.style = static_cast<CoverStyle>(*style);
        const RedactReport report = self.Call(&Engine::Redact, input, output, options);
        return py::make_tuple(report.shown, ListOf(report.review, MomentTuple),
                              ListOf(report.left_out, AsPath));
      });
}

}  // namespace facetally::python
