#include <fmt/format.h>

#include <algorithm>

#include "cli/console.h"
#include "cli/interrupt.h"
#include "cli/workspace.h"
#include "core/error.h"
#include "core/text.h"
#include "identify/audit.h"
#include "identify/training.h"
#include "media/media_folder.h"
#include "pipeline/gallery_pack.h"
#include "train/calibrate.h"
#include "train/redescribe.h"
#include "train/tune.h"

namespace facetally::cli {
namespace {

constexpr std::size_t kMaxFindings = 20;  // Of each kind.

// Changes the gallery inside one transaction, and keeps what it has to say until that is stored.
class Trainer {
 public:
  Trainer(Workspace& workspace, const TrainArgs& args)
      : gallery_(workspace.gallery()),
        config_(workspace.config()),
        models_(workspace.Models(/*changing_pack=*/true)),
        args_(args) {}

  void Train() {
    const Stopwatch watch;
    std::vector<Subject> strangers;
    if (!args_.strangers.empty()) {
      strangers = FaceReader{models_, config_, Stop().get_token()}.Read(
          ExpandFolders({args_.strangers}).media, ProgressBar("Reading strangers").Interruptible());
    }
    gallery_.Write([&] {
      ChooseRecipe();
      Describe();
      if (args_.tune) Tune();
      recipe_.Store(gallery_);
      FitEveryone(gallery_, config_.training, ProgressBar("Fitting models").Interruptible());
      if (!args_.strangers.empty()) CalibrateOn(strangers);
      ThrowIfStopped();
    });

    const double threshold = Threshold(config_.threshold);
    Print(fmt::format("Trained {} with {} on {} in {:.1f} s; the threshold is {:.4f}",
                      Count(gallery_.CountPeople(), "person", "people"),
                      recipe_.method == Method::kDelm ? "DELM" : "GELML21",
                      models_.pack().manifest().name, watch.seconds(), threshold));
    std::ranges::for_each(results_, Print);
    for (const std::string& warning : warnings_) Complain("warning: " + warning);
    Audit();
  }

 private:
  double Threshold(std::optional<double> fixed = std::nullopt) const {
    return RuleFor(gallery_, models_, fixed).For(gallery_.CountPeople());
  }

  void ChooseRecipe() {
    recipe_ = Recipe::Load(gallery_);
    if (args_.method) recipe_.method = *args_.method == "delm" ? Method::kDelm : Method::kGelml21;
    const std::optional<PackRecord> pack = gallery_.pack();
    if (args_.reset || args_.tune || !pack || pack->identity != models_.identity()) {
      if (recipe_.calibration && !args_.reset && args_.strangers.empty()) {
        warnings_.emplace_back("the calibrated threshold no longer holds; use --strangers again");
      }
      recipe_.tuned.reset();
      recipe_.calibration.reset();
    }
    if (!args_.strangers.empty() && !recipe_.tuned) recipe_.calibration.reset();
    recipe_.Store(gallery_);
  }

  void Describe() {
    for (const LostCrops& loss :
         Redescribe(gallery_, models_, ProgressBar("Describing faces").Interruptible())) {
      warnings_.push_back(
          fmt::format("{}: {} finds no face in {} of {}{}", loss.name,
                      models_.pack().manifest().name, loss.lost, Count(loss.total, "crop"),
                      loss.lost == loss.total ? ", so cannot name them; enroll them again" : ""));
    }
  }

  void Tune() {
    const std::optional<TuningResult> tuned =
        TuneOnGallery(gallery_, recipe_.method, config_.training);
    if (!tuned) {
      warnings_.emplace_back(
          "nothing was tuned: that needs two people, and one of them enrolled from two files");
      return;
    }
    recipe_.tuned = tuned->options;
    if (tuned->tighten_by > 0) SetThreshold(Threshold() - tuned->tighten_by);
    const elm::DelmOptions& delm = tuned->options.delm;
    std::string chosen = fmt::format("DELM width {}, C {:g}", delm.width, delm.output_c);
    if (recipe_.method == Method::kGelml21) {
      const elm::ElmOptions& elm = tuned->options.gelml21;
      chosen += fmt::format("; GELML21 input scale {:g}, graph {:g}, ridge {:g}", elm.input_scale,
                            elm.graph, elm.ridge);
    }
    results_.push_back(
        fmt::format("Tuned on {}: {}", Count(tuned->held_out, "held-out face"), chosen));
  }

  void CalibrateOn(const std::vector<Subject>& strangers) {
    const Recogniser recogniser(gallery_, RuleFor(gallery_, models_, std::nullopt));
    const CalibrationResult result =
        Calibrate(strangers, recogniser, args_.false_accept, config_.pipeline.vote.set_size);
    if (result.strangers == 0)
      throw Error("{} has no usable face; give photos of strangers", args_.strangers);
    for (const auto& [file, match] : result.not_strangers) {
      warnings_.push_back(fmt::format("{} seems to be {} (distance {:.2f}), and was left out", file,
                                      match.name, match.distance));
    }
    if (result.too_few) {
      warnings_.push_back(
          fmt::format("too few strangers for a false-accept rate of {:g}: it takes {}, and there "
                      "{} {}; the threshold was not loosened",
                      args_.false_accept, StrangersNeededFor(args_.false_accept),
                      result.strangers == 1 ? "is" : "are", result.strangers));
    }
    SetThreshold(result.threshold);
    results_.push_back(
        fmt::format("It names {} of {}", result.accepted, Count(result.strangers, "stranger")));
  }

  void SetThreshold(double threshold) {
    recipe_.calibration = {threshold, static_cast<int>(gallery_.CountPeople())};
    recipe_.Store(gallery_);
  }

  template <typename Finding, typename Say>
  static void List(const std::vector<Finding>& findings, const Say& say) {
    for (std::size_t i = 0; i < std::min(findings.size(), kMaxFindings); ++i)
      Print(say(findings[i]));
    if (findings.size() > kMaxFindings)
      Print(fmt::format("... and {} more", findings.size() - kMaxFindings));
  }

  void Audit() const {
    const double threshold = Threshold();
    List(FindSuspects(gallery_, threshold, models_.distances().same_person), [](const Suspect& s) {
      return fmt::format("Possibly mislabelled: {} of {}'s {} from {}, {}", s.samples, s.name,
                         Count(s.origin.samples, "sample"), s.origin.label,
                         s.resembles ? "more like " + *s.resembles : "unlike their others");
    });
    List(FindDoubles(gallery_, threshold), [](const Double& d) {
      return fmt::format("Possibly one person: {} and {} (distance {:.2f})", d.first, d.second,
                         d.distance);
    });
  }

  Gallery& gallery_;
  const Config& config_;
  const FaceModels& models_;
  const TrainArgs& args_;
  Recipe recipe_;
  std::vector<std::string> results_;
  std::vector<std::string> warnings_;
};

}  // namespace

int Train(const CommonArgs& common, const TrainArgs& args) {
  Workspace workspace(common, Load::kBatch);
  workspace.RequirePeople();
  workspace.gallery().Check();
  Trainer(workspace, args).Train();
  return 0;
}

}  // namespace facetally::cli
