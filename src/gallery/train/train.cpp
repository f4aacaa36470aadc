#include "gallery/train/train.h"

#include "gallery/train/fit.h"
#include "gallery/train/reembed.h"
#include "history/refresh.h"
#include "media/input/media_folder.h"
#include "recognition/gallery_pack.h"
#include "util/stopwatch.h"
#include "util/text.h"

namespace facetally {
namespace {

constexpr double kFalseAccept = 0.001;

// The steps of one training, inside its transaction.
class Trainer {
 public:
  Trainer(Gallery& gallery, const FaceModels& models, const Config& config,
          const TrainOptions& request, TrainReport& report)
      : gallery_(gallery), models_(models), config_(config), request_(request), report_(report) {}

  void Run(const std::optional<StrangerFiles>& strangers, const Monitor& monitor) {
    ChooseSettings();
    Embed(monitor.Stage("Embedding faces"));
    if (request_.tune) Tune();
    settings_.Store(gallery_);
    FitEveryone(gallery_, config_.training, monitor.Stage("Fitting models"));
    if (strangers) CalibrateOn(*strangers, monitor.Stage("Trying strangers"));
    report_.method = settings_.method;
    monitor.ThrowIfStopped();
  }

 private:
  void Warn(const std::string& cause, WarningKind kind = WarningKind::kOther) {
    report_.warnings.push_back({kind, cause});
  }

  void ChooseSettings() {
    settings_ = TrainingSettings::Load(gallery_);
    if (request_.method) settings_.method = MethodNamed(*request_.method);
    const std::optional<PackRecord> pack = gallery_.pack();
    const bool afresh = request_.reset || !pack || pack->identity != models_.identity();
    if (!afresh && settings_.calibration)
      earlier_threshold_ = ComparisonFor(gallery_, models_.distances()).threshold();
    if (afresh || request_.tune) {
      if (settings_.calibration && !request_.reset && request_.strangers.empty())
        Warn("the calibrated threshold no longer holds", WarningKind::kCalibrationLost);
      settings_.tuned.reset();
      settings_.calibration.reset();
    }
    if (!request_.strangers.empty() && !settings_.tuned) settings_.calibration.reset();
    settings_.Store(gallery_);
  }

  void Embed(const Progress& progress) {
    for (const LostCrops& loss : Reembed(gallery_, models_, progress)) {
      Warn(fmt::format("{}: {} finds no face in {} of {}{}", loss.name,
                       models_.pack().manifest().name, loss.lost, Count(loss.total, "crop"),
                       loss.lost == loss.total ? ", so cannot name them; enroll them again" : ""));
    }
  }

  void Tune() {
    const std::optional<TuningResult> tuned =
        TuneOnGallery(gallery_, settings_.method, config_.training);
    if (!tuned)
      return Warn(
          "nothing was tuned: that needs two people, and one of them enrolled from two files");
    report_.tuning = tuned;
    settings_.tuned = tuned->options;
    if (tuned->tighten_by > 0)
      SetThreshold(ComparisonFor(gallery_, models_.distances()).threshold() - tuned->tighten_by);
  }

  void CalibrateOn(const StrangerFiles& strangers, const Progress& progress) {
    const double false_accept = request_.false_accept.value_or(kFalseAccept);
    const Recogniser recogniser(gallery_, ComparisonFor(gallery_, models_.distances()),
                                config_.pipeline.exhaustive);
    const auto identify = [&](double threshold) {
      return strangers.Identify({recogniser, threshold}, progress);
    };
    const CalibrationResult& result = report_.calibration.emplace(
        Calibrate(identify, std::min(recogniser.threshold(), earlier_threshold_), false_accept));
    if (result.strangers == 0 && result.not_strangers.empty()) {
      throw MakeError(ErrorKind::kNoFace, "{} has no usable face; give photos of strangers",
                      request_.strangers);
    }
    for (const auto& [file, match] : result.not_strangers)
      Warn(fmt::format("{} seems to be {} (distance {:.2f}), and was left out",
                       strangers.name(file), match.name, match.distance));
    if (result.too_few) {
      Warn(
          fmt::format("too few strangers for a false-accept rate of {:g}: it takes {}, and there "
                      "{} {}; the threshold was not loosened",
                      false_accept, StrangersNeededFor(false_accept),
                      result.strangers == 1 ? "is" : "are", result.strangers));
    }
    SetThreshold(result.threshold);
  }

  void SetThreshold(double threshold) {
    settings_.calibration = {threshold, static_cast<int>(gallery_.CountPeople())};
    settings_.Store(gallery_);
  }

  Gallery& gallery_;
  const FaceModels& models_;
  const Config& config_;
  const TrainOptions& request_;
  TrainReport& report_;
  TrainingSettings settings_;
  double earlier_threshold_ = kMaxDistance;  // If it was calibrated, and for this pack.
};

}  // namespace

TrainReport Train(Workspace& workspace, const TrainOptions& request, const Monitor& monitor) {
  if (request.method) MethodNamed(*request.method);  // A wrong one is refused before any work.
  if (request.false_accept && !(*request.false_accept > 0 && *request.false_accept <= 0.5))
    throw InvalidArgument("the false-accept rate must be over 0, and at most 0.5");
  workspace.RequirePeople();
  workspace.gallery().Use(std::mem_fn(&Gallery::Check));
  const FaceModels& models = workspace.packs().ModelsForAnyGallery(monitor);
  const Stopwatch watch;
  std::optional<StrangerFiles> strangers;
  if (!request.strangers.empty()) {
    MediaReader reader = workspace.Reader(models, monitor);
    reader.pipeline.blur = Blur::kNone;  // As in `identify`.
    strangers.emplace(MediaIn(request.strangers), reader, monitor.Stage("Reading strangers"));
  }

  RelabelBeforeOtherPack(workspace, models);
  TrainReport report;
  report.pack = models.pack().manifest().name;
  workspace.writer().Change([&](Gallery& gallery) {
    gallery.Write([&] {
      Trainer(gallery, models, workspace.config(), request, report).Run(strangers, monitor);
    });
    report.seconds = watch.seconds();
    report.people = gallery.CountPeople();
    const Comparison own = ComparisonFor(gallery, models.distances());
    report.threshold = workspace.config().threshold.value_or(own.threshold());
    report.suspects = FindSuspects(gallery, own);
    report.doubles = FindDoubles(gallery, own);
  });
  // The gallery is trained, so a failure here is left for the next question to report.
  FailureOf([&] { RelabelIfBehind(workspace, monitor); });
  return report;
}

}  // namespace facetally
