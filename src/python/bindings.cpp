// The module facetally._native: the public C++ interface in plain Python values. The package round
// it checks arguments, and gives results and errors their types.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <utility>

#include "python/bound_engine.h"
#include "python/gil.h"

namespace facetally::python {
namespace {

using namespace pybind11::literals;

// A message may hold a path, which need not be UTF-8.
py::object Text(const std::string& bytes) {
  return py::bytes(bytes).attr("decode")("utf-8", "replace");
}

template <typename Kind>
py::tuple Report(Kind kind, const std::string& cause, const Subjects& subjects) {
  return py::make_tuple(kind, Text(cause), Text(subjects[0]), Text(subjects[1]));
}

// The pixels stay the array's, which the caller's arguments keep alive.
cv::Mat MatOf(const py::buffer& array) {
  const py::buffer_info view = array.request();
  if (view.ndim != 3 || view.itemsize != 1 || view.shape[2] != 3 ||
      view.size != view.shape[0] * view.strides[0])
    throw py::value_error("a picture must be a contiguous array of height x width x 3 bytes");
  return {static_cast<int>(view.shape[0]), static_cast<int>(view.shape[1]), CV_8UC3, view.ptr};
}

// Bytes are a source's name, and a row of them is a photo's contents.
Input InputOf(const py::handle& value) {
  if (py::isinstance<py::bytes>(value)) return value.cast<std::string>();
  const auto array = value.cast<py::buffer>();
  const py::buffer_info view = array.request();
  if (view.ndim != 1) return MatOf(array);
  return Encoded{{static_cast<const char*>(view.ptr), static_cast<std::size_t>(view.size)}};
}

std::vector<Input> InputsOf(const py::list& values) {
  std::vector<Input> inputs;
  for (const py::handle& value : values) inputs.push_back(InputOf(value));
  return inputs;
}

// A tuple is an embedding and its quality.
Comparable ComparableOf(const py::handle& value) {
  if (!py::isinstance<py::tuple>(value)) return InputOf(value);
  auto [embedding, quality] = value.cast<std::pair<std::vector<float>, float>>();
  return {std::move(embedding), quality};
}

using Name = std::optional<std::string>;
using Mark = std::tuple<std::array<int, 4>, int, Name, int, Name>;

cv::Mat DrawMarks(const py::handle& picture, const std::vector<Mark>& marks) {
  std::vector<Face> faces;
  for (const auto& [box, state, name, liveness, shows] : marks) {
    Face& face = faces.emplace_back();
    face.box = {box[0], box[1], box[2], box[3]};
    face.state = static_cast<State>(state);
    face.name = name;
    face.liveness = static_cast<Liveness>(liveness);
    face.shows = shows;
  }
  const Input input = InputOf(picture);
  const WithoutGil released;
  return Draw(ReadPicture(input), faces);
}

py::list AsDicts(const std::vector<Face>& faces) {
  py::list list;
  for (const Face& face : faces) {
    std::vector<std::pair<float, float>> landmarks;
    if (face.landmarks) {
      for (const cv::Point2f& point : *face.landmarks) landmarks.emplace_back(point.x, point.y);
    }
    const cv::Rect& box = face.box;
    list.append(py::dict(
        "box"_a = py::make_tuple(box.x, box.y, box.width, box.height),
        "state"_a = static_cast<int>(face.state), "name"_a = face.name, "nearest"_a = face.nearest,
        "distance"_a = face.distance, "threshold"_a = face.threshold, "votes"_a = face.votes,
        "samples"_a = face.samples, "flaw"_a = face.flaw, "track"_a = face.track,
        "time"_a = face.time_s, "start"_a = face.start_s, "end"_a = face.end_s,
        "frames"_a = face.frames, "landmarks"_a = landmarks, "embedding"_a = face.embedding,
        "liveness"_a = static_cast<int>(face.liveness), "shows"_a = face.shows,
        "score"_a = face.score, "quality"_a = face.quality,
        "crop"_a = face.crop.empty() ? py::none() : py::cast(face.crop)));
  }
  return list;
}

void BindReports(py::module_& module) {
  // Only the kinds that the package tells apart have names here.
  py::enum_<ErrorKind>(module, "ErrorKind")
      .value("invalid_argument", ErrorKind::kInvalidArgument)
      .value("bad_name", ErrorKind::kBadName)
      .value("bad_input", ErrorKind::kBadInput)
      .value("missing_file", ErrorKind::kMissingFile)
      .value("cannot_write", ErrorKind::kCannotWrite)
      .value("no_camera", ErrorKind::kNoCamera)
      .value("outage", ErrorKind::kOutage)
      .value("live_source", ErrorKind::kLiveSource)
      .value("photo_source", ErrorKind::kPhotoSource)
      .value("folder_source", ErrorKind::kFolderSource)
      .value("no_face", ErrorKind::kNoFace)
      .value("several_faces", ErrorKind::kSeveralFaces)
      .value("no_such_person", ErrorKind::kNoSuchPerson)
      .value("not_enrolled_from", ErrorKind::kNotEnrolledFrom)
      .value("name_taken", ErrorKind::kNameTaken)
      .value("empty_gallery", ErrorKind::kEmptyGallery)
      .value("not_a_gallery", ErrorKind::kNotAGallery)
      .value("damaged_gallery", ErrorKind::kDamagedGallery)
      .value("storage", ErrorKind::kStorage)
      .value("busy", ErrorKind::kBusy)
      .value("database_away", ErrorKind::kDatabaseAway)
      .value("unfit_worker", ErrorKind::kUnfitWorker)
      .value("unseen_file", ErrorKind::kUnseenFile)
      .value("unknown_pack", ErrorKind::kUnknownPack)
      .value("other_pack", ErrorKind::kOtherPack)
      .value("import_of_other_pack", ErrorKind::kImportOfOtherPack)
      .value("hub_unreachable", ErrorKind::kHubUnreachable)
      .value("needs_training", ErrorKind::kNeedsTraining)
      .value("too_many_people", ErrorKind::kTooManyPeople)
      .value("not_found", ErrorKind::kNotFound)
      .value("several_files", ErrorKind::kSeveralFiles)
      .value("empty_index", ErrorKind::kEmptyIndex)
      .value("interrupted", ErrorKind::kInterrupted)
      .value("closed", ErrorKind::kClosed);
  py::enum_<WarningKind>(module, "WarningKind")
      .value("classic_pack", WarningKind::kClassicPack)
      .value("rejections_left_out", WarningKind::kRejectionsLeftOut)
      .value("unlike_earlier", WarningKind::kUnlikeEarlier)
      .value("needs_rotation", WarningKind::kNeedsRotation)
      .value("known_face", WarningKind::kKnownFace)
      .value("calibration_lost", WarningKind::kCalibrationLost);

  static PyObject* const kError = py::exception<Error>(module, "Error").release().ptr();
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const Error& error) {
      PyErr_SetObject(kError, Report(error.kind(), error.what(), error.subjects()).ptr());
    }
  });

  const auto lines = std::make_shared<Outbox<std::pair<int, std::string>>>();
  module.def("keep_log", [lines](bool debug) {
    SetLogHandler(
        [lines](LogLevel level, std::string_view line) {
          lines->Add({static_cast<int>(level), std::string(line)});
        },
        debug ? LogLevel::kDebug : LogLevel::kInfo);
  });
  module.def("take_log", [lines] { return lines->Take(); });
  module.def("capture_ffmpeg_log", CaptureFfmpegLog);
}

void BindVideo(py::module_& module) {
  py::class_<cv::Mat>(module, "Image", py::buffer_protocol(), py::module_local())
      .def_buffer([](cv::Mat& image) {
        return py::buffer_info(image.data, {image.rows, image.cols, 3},
                               {static_cast<int>(image.step[0]), 3, 1});
      });
  module.def("draw", DrawMarks);
  module.def("may_fork", MayFork);
  py::class_<VideoFrame>(module, "Frame")
      .def_readonly("index", &VideoFrame::index)
      .def_readonly("time", &VideoFrame::time_s)
      .def("at",
           [](const VideoFrame& frame) {
             return frame.at
                        ? std::optional(
                              std::chrono::duration<double>(frame.at->time_since_epoch()).count())
                        : std::nullopt;
           })
      .def("faces", [](const VideoFrame& frame) { return AsDicts(frame.faces); })
      .def(
          "image", [](const VideoFrame& frame) { return frame.image(); },
          py::call_guard<WithoutGil>());
  py::class_<FrameStream>(module, "FrameStream")
      .def("next",
           [](FrameStream& stream) {
             return Interruptibly([&](Stop stop) { return stream.Next(stop); });
           })
      .def("close", &FrameStream::Close, py::call_guard<WithoutGil>());
  py::class_<Tracker>(module, "Tracker")
      .def("update", [](Tracker& tracker, const py::buffer& array, std::optional<double> time_s) {
        const cv::Mat image = MatOf(array);
        std::vector<Face> faces;
        {
          const WithoutGil released;
          faces = tracker.Update(image, time_s);
        }
        return AsDicts(faces);
      });
}

void BindEngine(py::module_& module) {
  using std::optional;
  using std::string;
  py::class_<BoundEngine> engine(module, "Engine");
  BindArchive(engine);
  BindCluster(module, engine);
  engine
      .def(py::init([](const string& gallery, const string& models, const string& config,
                       optional<int> threads, optional<double> threshold) {
        const WithoutGil released;
        return BoundEngine({gallery, models, config, threads, threshold});
      }))
      .def("enroll",
           [](BoundEngine& self, const string& name, const py::list& sources, double start_s,
              double end_s, optional<int> face, int rotation) {
             return AsTuple(self.Call(&Engine::Enroll, name, InputsOf(sources),
                                      EnrollOptions{{start_s, end_s}, face, rotation}));
           })
      .def("identify",
           [](BoundEngine& self, const py::object& source, double start_s, double end_s,
              int rotation) {
             const Input input = InputOf(source);
             return AsDicts(Interruptibly([&](Stop stop) {
               return self.engine.Identify(input, {start_s, end_s}, stop, rotation);
             }));
           })
      .def("identify_many",
           [](BoundEngine& self, const py::list& sources, int rotation) {
             const std::vector<Input> inputs = InputsOf(sources);
             const auto work = [&](Stop stop) {
               return self.engine.IdentifyMany(inputs, stop, rotation);
             };
             return ListOf(Interruptibly(work), [](const Identified& one) {
               py::object error = py::none();
               if (one.error)
                 error = Report(one.error->kind(), one.error->what(), one.error->subjects());
               return py::make_tuple(py::bytes(one.file), AsDicts(one.faces), error);
             });
           })
      .def("compare",
           [](BoundEngine& self, const py::object& first, const py::object& second) {
             return self.Call(&Engine::Compare, ComparableOf(first), ComparableOf(second));
           })
      .def("run",
           [](BoundEngine& self, const string& source, bool paced, int rotation) {
             return Interruptibly(
                 [&](Stop stop) { return self.engine.Run(source, paced, stop, rotation); });
           })
      .def("tracker", [](BoundEngine& self) { return self.Call(&Engine::MakeTracker); })
      .def("people",
           [](BoundEngine& self) {
             return ListOf(self.Call(&Engine::People),
                           [](const Person& one) { return AsTuple(one); });
           })
      .def("rename",
           [](BoundEngine& self, const string& name, const string& new_name) {
             return AsTuple(self.Call(&Engine::Rename, name, new_name));
           })
      .def("merge",
           [](BoundEngine& self, const string& name, const string& into) {
             return AsTuple(self.Call(&Engine::Merge, name, into));
           })
      .def("remove",
           [](BoundEngine& self, const string& name, const optional<string>& source) {
             const Removal gone = self.Call(&Engine::Remove, name, source);
             return py::make_tuple(gone.samples, gone.sightings, gone.tracks, gone.rejections,
                                   gone.scenes, gone.unnamed);
           })
      .def("train",
           [](BoundEngine& self, const optional<string>& method, bool tune, bool reset,
              const string& strangers, optional<double> false_accept) {
             return self.Call(&Engine::Train,
                              TrainOptions{method, tune, reset, strangers, false_accept});
           })
      .def("export_gallery",
           [](BoundEngine& self, const string& file, bool rejections, bool sightings) {
             self.Call(&Engine::Export, file, rejections, sightings);
           })
      .def("import_gallery",
           [](BoundEngine& self, const string& file, bool sightings) {
             return self.Call(&Engine::Import, file, sightings);
           })
      .def(
          "close", [](BoundEngine& self) { self.engine.Close(); }, py::call_guard<WithoutGil>())
      .def("take_warnings", [](BoundEngine& self) {
        return ListOf(self.warnings->Take(), [](const Warning& warning) {
          return Report(warning.kind, warning.cause, warning.subjects);
        });
      });
}

}  // namespace
}  // namespace facetally::python

PYBIND11_MODULE(_native, module) {
  module.attr("version") = FACETALLY_VERSION;
  facetally::python::BindReports(module);
  facetally::python::BindVideo(module);
  facetally::python::BindEngine(module);
}
