#include <map>
#include <set>

#include "bench/suite.h"

namespace facetally {
namespace {

constexpr float kSameBox = 0.3F;
// Shorter tracks are mostly false detections, and cannot be late by a quarter of a second.
constexpr double kMinTrackS = 0.25;

struct Mark {
  TrackId track{};
  cv::Rect2f box;
  std::optional<std::string> name;
};

struct Recording : Sink {
  void OnFrame(const FrameResult& result) override {
    auto& [time_s, marks] = frames.emplace_back(result.frame.moment.time_s, std::vector<Mark>());
    for (const FaceResult& face : result.faces) {
      marks.push_back({face.track, face.box, face.decision.name()});
      if (const std::optional<std::string> name = face.decision.name()) names.insert(*name);
    }
  }

  std::vector<std::pair<double, std::vector<Mark>>> frames;
  std::set<std::string> names;
};

Recording Record(Bench bench, bool exhaustive) {
  bench.config.pipeline.exhaustive = exhaustive;
  bench.config.runtime.embedders = bench.config.runtime.detectors;
  const FaceModels models(bench.pack, bench.config.runtime);
  Recording recording;
  RunPipeline(*bench.Open(), models, RecogniserSlot(bench.RecogniserOf(bench.gallery, models)),
              bench.config.pipeline, {&recording});
  return recording;
}

struct TrackTimes {
  double first_s = 0;
  double last_s = 0;
  std::optional<double> found_s{};
};

}  // namespace

Figures MeasureAgreement(const Bench& bench) {
  const Recording fast = Record(bench, false);
  bench.progress(1, 5);
  const Recording reference = Record(bench, true);
  bench.progress(5, 5);

  double faces = 0;
  double found = 0;
  double clashes = 0;
  std::map<TrackId, TrackTimes> tracks;
  for (std::size_t i = 0; i < std::min(fast.frames.size(), reference.frames.size()); ++i) {
    const double time_s = reference.frames[i].first;
    const std::vector<Mark>& ours = fast.frames[i].second;
    for (const Mark& mark : reference.frames[i].second) {
      TrackTimes& times = tracks.try_emplace(mark.track, TrackTimes{time_s}).first->second;
      times.last_s = time_s;
      ++faces;
      const auto match = std::ranges::max_element(
          ours, {}, [&](const Mark& m) { return Overlap(m.box, mark.box); });
      if (match == ours.end() || Overlap(match->box, mark.box) < kSameBox) continue;
      ++found;
      if (!times.found_s) times.found_s = time_s;
      if (match->name && mark.name && match->name != mark.name) ++clashes;
    }
  }

  std::erase_if(tracks, [](const auto& entry) {
    return entry.second.last_s - entry.second.first_s < kMinTrackS;
  });
  const auto prompt = std::ranges::count_if(tracks, [](const auto& entry) {
    return entry.second.found_s && *entry.second.found_s - entry.second.first_s <= kMinTrackS;
  });
  std::optional<double> same_names;
  if (!fast.names.empty() || !reference.names.empty())
    same_names = fast.names == reference.names ? 1 : 0;
  return {{"faces", faces, "faces in the exhaustive run's frames"},
          {"found_percent", faces > 0 ? std::optional(100 * found / faces) : std::nullopt,
           "% of them found"},
          {"tracks", tracks.size(), "of its tracks last 0.25 s or more"},
          {"tracks_found_in_time", prompt, "of those found within 0.25 s"},
          {"people_named", reference.names.size(), "people named by the exhaustive run"},
          {"same_names", same_names,
           "if both runs named the same people, else 0; it needs somebody to be named"},
          {"name_clashes", clashes, "faces with two different names"}};
}

}  // namespace facetally
