#include "bench/run.h"

#include <map>

#include "bench/synthetic_people.h"
#include "demo/scene.h"
#include "gallery/enroll/enroll.h"
#include "gallery/train/fit.h"
#include "media/input/source_name.h"
#include "recognition/gallery_pack.h"
#include "util/log.h"
#include "util/text.h"
#include "workspace/packs.h"

namespace facetally {
namespace {

constexpr int kStandInPeople = 10;

// The people of a folder, or else the gallery's, or else a few synthetic ones.
Gallery PeopleFor(Workspace& workspace, const std::string& folder, const Monitor& monitor) {
  Gallery own = workspace.gallery().Reconnect();
  own.Refresh();
  if (folder.empty() && own.CountPeople() > 0) return own;
  const FaceModels models(workspace.packs().Models(monitor).pack(), workspace.config().runtime);
  if (!folder.empty()) return EnrollInMemory(workspace, models, folder, monitor);
  Gallery scratch;
  SyntheticPeople synthetic(scratch, models);
  scratch.Write([&] {
    AdoptPack(scratch, models);
    for (int i = 0; i < kStandInPeople; ++i) synthetic.AddTo(scratch);
    FitEveryone(scratch, workspace.config().training, NoProgress);
  });
  return scratch;
}

}  // namespace

Figures RunBenchmark(Workspace& workspace, const BenchOptions& options, const Monitor& monitor) {
  const Config& config = workspace.config();
  if (options.suite == "delm") return MeasureDelm(config.threads);
  const std::string video =
      options.video.empty() ? PrepareScene(SampleClips()).string() : options.video;
  if (KindOf(video) != SourceKind::kFile) throw InvalidArgument("bench needs a video file");
  RequireReadableFile(video);

  const Gallery people = PeopleFor(workspace, options.people, monitor);
  const Pack& pack = workspace.packs().Models(monitor).pack();
  log::Info("{}: {} on {}, {}, {}", video, pack.manifest().name, ListPacks(workspace).back_end,
            Count(config.threads, "thread"), Count(people.CountPeople(), "person", "people"));
  const std::map<std::string, Figures (*)(const Bench&)> suites{
      {"speed", MeasureSpeed},   {"agreement", MeasureAgreement}, {"scale", MeasureScale},
      {"live", MeasureLive},     {"idle", MeasureIdle},           {"soak", MeasureSoak},
      {"shared", MeasureShared}, {"writers", MeasureWriters},     {"cameras", MeasureCameras}};
  const int sources = options.sources.value_or(options.suite == "cameras" ? 40 : 4);
  return suites.at(options.suite)({video, pack, config, people, options.rounds, sources,
                                   monitor.stop, monitor.Stage("Measuring")});
}

}  // namespace facetally
