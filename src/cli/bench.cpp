#include <fmt/format.h>

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "bench/suite.h"
#include "bench/synthetic_people.h"
#include "cli/console.h"
#include "cli/demo.h"
#include "cli/enroll.h"
#include "cli/interrupt.h"
#include "cli/workspace.h"
#include "core/error.h"
#include "core/text.h"
#include "identify/training.h"
#include "media/source_name.h"
#include "pipeline/gallery_pack.h"

namespace facetally::cli {
namespace {

constexpr int kStandInPeople = 10;

void PrintFigures(const Figures& figures, bool as_json) {
  nlohmann::ordered_json json;
  for (const Figure& figure : figures) {
    const double value = figure.value.value_or(0);
    const bool whole = value == std::round(value);
    if (figure.value) {
      json[figure.key] =
          whole ? nlohmann::ordered_json(std::llround(value)) : nlohmann::ordered_json(value);
    } else {
      json[figure.key] = nullptr;
    }
    const std::string text =
        fmt::format("{:.{}f}", value, whole || value >= 100 ? 0 : (value < 1 ? 3 : 2));
    if (!as_json) Print(fmt::format("{:>8}  {}", figure.value ? text : "-", figure.meaning));
  }
  if (as_json) PrintJson(json.dump());
}

// The people of a folder, or else the gallery's, or else a few synthetic ones.
const Gallery& PeopleFor(Workspace& workspace, const std::string& folder, Gallery& scratch) {
  if (folder.empty() && workspace.gallery().CountPeople() > 0) return workspace.gallery();
  const FaceModels models(workspace.Models().pack(), workspace.config().runtime);
  if (!folder.empty()) {
    EnrollFolderQuietly(scratch, models, workspace, folder);
    return scratch;
  }
  SyntheticPeople synthetic(scratch, models);
  scratch.Write([&] {
    AdoptPack(scratch, models);
    for (int i = 0; i < kStandInPeople; ++i) synthetic.AddTo(scratch);
    FitEveryone(scratch, workspace.config().training, NoProgress);
  });
  return scratch;
}

}  // namespace

int Benchmark(const CommonArgs& common, const BenchArgs& args) {
  Workspace workspace(common);
  const Config& config = workspace.config();
  if (args.suite == "delm") {
    PrintFigures(MeasureDelm(config.threads), args.json);
    return 0;
  }
  const std::string video = args.video.empty() ? PrepareScene(SampleClips()).string() : args.video;
  if (KindOf(video) != SourceKind::kFile) throw UsageError("bench needs a video file");
  RequireReadableFile(video);

  Gallery scratch;
  const Gallery& people = PeopleFor(workspace, args.people, scratch);
  const Pack& pack = workspace.Models().pack();
  Tell(fmt::format("{}: {} on {}, {}, {}", video, pack.manifest().name,
                   BackEndFor(config.runtime.device), Count(config.threads, "thread"),
                   Count(people.CountPeople(), "person", "people")));
  const std::map<std::string, Figures (*)(const Bench&)> suites{
      {"speed", MeasureSpeed}, {"agreement", MeasureAgreement}, {"scale", MeasureScale},
      {"live", MeasureLive},   {"idle", MeasureIdle},           {"soak", MeasureSoak}};
  ProgressBar bar("Measuring");
  PrintFigures(suites.at(args.suite)({video, pack, config, people, args.rounds, args.sources,
                                      Stop().get_token(), bar.Interruptible()}),
               args.json);
  return 0;
}

}  // namespace facetally::cli
