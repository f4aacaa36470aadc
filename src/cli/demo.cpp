#include <cstdlib>

#include "cli/context.h"
#include "demo/scene.h"
#include "workspace/outputs.h"

namespace facetally::cli {
namespace {

void SuggestNextSteps(const std::string& output) {
  const char* launcher = std::getenv("FACETALLY_LAUNCHER");
  const std::string program = launcher != nullptr ? launcher : "facetally";
  Print("");
  Print("Open {} in a browser or a player to see the names. Then try your own:", output);
  Print("  {} enroll \"Your Name\" 0   # 5 s from the webcam; or give a clip or photos", program);
  Print("  {} run 0 --show           # the webcam; or give a file or a stream URL", program);
  Print("Or do it all on a web page, which asks for a webcam, a camera or a folder to search:");
  Print("  {} serve                  # then open http://127.0.0.1:8080/", program);
}

}  // namespace

int Demo(const CommonArgs& common, const DemoArgs& args) {
  if (args.output.empty() || args.output == "-")
    throw InvalidArgument("give demo's --output a file name");
  const SampleClips clips;
  CheckOutputs(ConfigFrom(common), {args.output},
               {clips.actor, clips.presenter, clips.passenger, DemoScene(), DemoGallery()});
  RunArgs run;
  run.sources = {PrepareScene(clips)};
  run.output = args.output;
  run.show = args.show;

  CommonArgs own = common;
  own.engine.gallery = DemoGallery();
  std::filesystem::remove(DemoGallery());
  Context context(own, Workload::kWatching, /*at_home=*/false);
  const auto enroll = [&](const char* role, const std::string& clip, const TimeSpan& part) {
    return PrintReport(facetally::Enroll(
        context.workspace, {role, {Media{clip}}, std::nullopt, {part}}, context.monitor));
  };
  Print("Enrolling two people from early parts of their clips, into the demo's own gallery.");
  if (!enroll("Actor", clips.actor, kActorEnrolled) ||
      !enroll("Presenter", clips.presenter, kPresenterEnrolled)) {
    return 1;
  }
  Print("");
  Print("Watching a scene made of their later parts and a stranger.");
  if (!RunSources(context, run, /*narrate=*/true)) return 1;
  SuggestNextSteps(args.output);
  return 0;
}

}  // namespace facetally::cli
