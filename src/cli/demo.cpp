#include "cli/demo.h"

#include <fmt/format.h>

#include <cstdlib>

#include "cli/console.h"
#include "cli/enroll.h"
#include "cli/outputs.h"
#include "cli/run.h"
#include "core/error.h"
#include "core/user_dirs.h"
#include "demo/scene.h"

namespace facetally::cli {
namespace {

std::filesystem::path DemoDir() { return CacheDir() / "demo"; }

void SuggestNextSteps(const std::string& output) {
  const char* launcher = std::getenv("FACETALLY_LAUNCHER");
  const std::string program = launcher != nullptr ? launcher : "facetally";
  Print("");
  Print(
      fmt::format("Open {} in a browser or a player to see the names. Then try your own:", output));
  Print(fmt::format("  {} enroll \"Your Name\" 0   # 5 s from the webcam; or give a clip or photos",
                    program));
  Print(fmt::format("  {} run 0 --show           # the webcam; or give a file or a stream URL",
                    program));
}

}  // namespace

std::filesystem::path PrepareScene(const SampleClips& clips) {
  if (!clips.present()) {
    Tell("Downloading the sample clips (13 MB, once)");
    clips.Fetch();
  }
  std::filesystem::create_directories(DemoDir());
  std::filesystem::path scene = DemoDir() / "scene.mp4";
  WriteScene(clips, scene);
  return scene;
}

int Demo(const CommonArgs& common, const DemoArgs& args) {
  if (args.output.empty() || args.output == "-")
    throw UsageError("give demo's --output a file name");
  const SampleClips clips;
  CommonArgs own = common;
  own.gallery = DemoDir() / "gallery.db";
  CheckOutputs({args.output},
               {clips.actor, clips.presenter, clips.passenger, DemoDir() / "scene.mp4", own.gallery,
                ResolveConfig(common).gallery, common.config});
  RunArgs run;
  run.sources = {PrepareScene(clips)};
  run.output = args.output;
  run.show = args.show;

  std::filesystem::remove(own.gallery);
  Workspace workspace(own);
  const auto enroll = [&](const char* role, const std::string& clip, const TimeSpan& part) {
    return EnrollInto(workspace, {role, {clip}, "", std::nullopt}, part) == 0;
  };
  Print("Enrolling two people from early parts of their clips, into the demo's own gallery.");
  if (!enroll("Actor", clips.actor, kActorEnrolled) ||
      !enroll("Presenter", clips.presenter, kPresenterEnrolled)) {
    return 1;
  }
  Print("");
  Print("Watching a scene made of their later parts and a stranger.");
  if (RunSources(workspace, run, /*narrate=*/true) != 0) return 1;
  SuggestNextSteps(args.output);
  return 0;
}

}  // namespace facetally::cli
