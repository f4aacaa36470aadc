#include <fmt/format.h>

#include "cli/console.h"
#include "cli/workspace.h"
#include "core/text.h"
#include "identify/training.h"
#include "train/redescribe.h"

namespace facetally::cli {

int Train(const CommonArgs& common) {
  Workspace workspace(common, Load::kBatch);
  workspace.RequirePeople();
  const FaceModels& models = workspace.Models(/*changing_pack=*/true);
  Gallery& gallery = workspace.gallery();

  const Stopwatch watch;
  std::vector<LostCrops> losses;
  gallery.Write([&] {
    losses = Redescribe(gallery, models, ProgressBar("Describing faces").Interruptible());
    FitEveryone(gallery, workspace.config().delm, ProgressBar("Fitting models").Interruptible());
  });

  const std::string& pack = models.pack().manifest().name;
  for (const LostCrops& loss : losses) {
    Complain(
        fmt::format("warning: {}: {} finds no face in {} of {}{}", loss.name, pack, loss.lost,
                    Count(loss.total, "crop"),
                    loss.lost == loss.total ? ", so cannot name them; enroll them again" : ""));
  }
  Print(fmt::format("Trained {} with {} in {:.1f} s; the threshold is {:.3f}",
                    Count(gallery.CountPeople(), "person", "people"), pack, watch.seconds(),
                    workspace.LoadRecogniser()->threshold()));
  return 0;
}

}  // namespace facetally::cli
