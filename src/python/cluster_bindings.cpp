// Both sides of indexing on a cluster.

#include "python/bound_engine.h"
#include "python/gil.h"

namespace facetally::python {

void BindCluster(py::module_& module, py::class_<BoundEngine>& engine) {
  py::class_<IndexJob>(module, "IndexJob")
      .def("size", &IndexJob::size)
      .def("task", [](const IndexJob& job, std::size_t task) { return py::bytes(job.Task(task)); })
      .def("store", &IndexJob::Store, py::call_guard<WithoutGil>())
      .def("fail", &IndexJob::Fail, py::call_guard<WithoutGil>())
      .def("finish", [](IndexJob& job) {
        return AsTuple(Interruptibly([&](Stop) { return job.Finish(); }));
      });
  py::class_<IndexWorker>(module, "IndexWorker")
      .def(py::init<int>())
      .def("read", [](const IndexWorker& worker, const std::string& task) {
        return py::bytes(Interruptibly([&](Stop stop) { return worker.Read(task, stop); }));
      });
  engine.def("plan_index", [](BoundEngine& self, const std::vector<std::string>& paths) {
    return self.Call(&Engine::PlanIndex, paths);
  });
}

}  // namespace facetally::python
