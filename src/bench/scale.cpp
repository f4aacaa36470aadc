#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <filesystem>

#include "bench/scratch_gallery.h"
#include "bench/suite.h"
#include "gallery/enroll/save.h"
#include "gallery/train/audit.h"
#include "gallery/train/fit.h"
#include "recognition/gallery_pack.h"
#include "util/stopwatch.h"

namespace facetally {
namespace {

constexpr int kFew = 10;
constexpr std::size_t kDecisions = 2000;

// All of `train` but describing the crops, which costs the same for each.
void AddTraining(Figures& figures, Gallery& gallery, const Bench& bench) {
  ResetPeakResident();
  const double before_mb = ResidentMb();
  const Stopwatch watch;
  gallery.Write([&] { FitEveryone(gallery, bench.config.training, NoProgress); });
  const Comparison comparison(bench.pack.manifest().distances);
  FindSuspects(gallery, comparison);
  FindDoubles(gallery, comparison);
  const std::int64_t size = gallery.CountPeople();
  figures.push_back({fmt::format("train_{}_s", size), watch.seconds(),
                     fmt::format("s to fit and audit {} people", size)});
  figures.push_back(
      {fmt::format("train_{}_mb", size), PeakResidentMb() - before_mb, "MB more while doing so"});
}

struct Costs {
  double start_s = 0;
  double fps = 0;
  double enroll_s = 0;
  double resident_mb = 0;
};

// What `run` and `enroll` do, each from a cold start. The enrollment is of the video's first face.
Costs MeasureCosts(const std::filesystem::path& path, const Bench& bench,
                   const std::string& newcomer) {
  Costs costs;
  ResetPeakResident();
  {
    const Stopwatch starting;
    const std::unique_ptr<FaceModels> models = bench.WarmModels();
    const RecogniserSlot recogniser(bench.RecogniserOf(Gallery(path), *models));
    costs.start_s = starting.seconds();
    const PipelineSummary run =
        RunPipeline(*bench.Open(), *models, recogniser, bench.config.pipeline, {});
    costs.fps = static_cast<double>(run.frames) / run.seconds;
    costs.resident_mb = PeakResidentMb();
  }
  const Stopwatch enrolling;
  const FaceModels models(bench.pack, bench.config.runtime);
  Gallery gallery(path);
  MediaReader reader{models, bench.config.source, bench.config.pipeline, bench.stop};
  reader.source.span.end_s = 0.2;
  PlanRequest request = MakePlanRequest(gallery, newcomer, {Media{bench.video}});
  request.face = 1;
  EnrollmentPlan plan = PlanEnrollment(request, reader, bench.config.enroll, NoProgress);
  gallery.Write([&] { SaveEnrollments(gallery, models, bench.config.training, {&plan, 1}); });
  costs.enroll_s = enrolling.seconds();
  return costs;
}

// Half of the faces are enrolled people's, and half are strangers'.
double PercentChangedByShortlist(const Gallery& gallery, SyntheticPeople& synthetic,
                                 const FaceModels& models) {
  const std::vector<MeanFace> people = gallery.MeanFaces();
  std::vector<Embedding> faces;
  faces.reserve(kDecisions);
  for (std::size_t i = 0; i < kDecisions; ++i) {
    faces.push_back(synthetic.FaceOf(i % 2 == 0 ? people[i / 2].embedding : synthetic.NewPerson()));
  }
  const auto names = [&](bool exhaustive) {
    const auto recogniser = LoadRecogniser(gallery, models, std::nullopt, exhaustive);
    std::vector<std::optional<std::string>> result(faces.size());
    tbb::parallel_for(std::size_t{0}, faces.size(), [&](std::size_t i) {
      const std::optional<Match> match = recogniser->Nearest(faces[i]);
      if (match && match->distance <= recogniser->threshold()) result[i] = match->name;
    });
    return result;
  };
  const auto fast = names(false);
  const auto reference = names(true);
  double changed = 0;
  for (std::size_t i = 0; i < faces.size(); ++i) changed += fast[i] != reference[i] ? 1 : 0;
  return 100 * changed / kDecisions;
}

}  // namespace

Figures MeasureScale(const Bench& bench) {
  Figures figures;
  ScratchGallery few;
  ScratchGallery many;
  {
    const FaceModels models(bench.pack, bench.config.runtime);
    SyntheticPeople synthetic(bench.gallery, models);
    Fill(few.gallery, kFew, bench.gallery, synthetic, models);
    few.gallery.Write([&] { FitEveryone(few.gallery, bench.config.training, NoProgress); });
    for (const int size : {100, 1000}) {
      ScratchGallery some;
      Fill(some.gallery, size, bench.gallery, synthetic, models);
      AddTraining(figures, some.gallery, bench);
    }
    Fill(many.gallery, kManyPeople, bench.gallery, synthetic, models);
    AddTraining(figures, many.gallery, bench);
    bench.progress(1, bench.rounds + 2);
    figures.push_back({"shortlist_changed_percent",
                       PercentChangedByShortlist(many.gallery, synthetic, models),
                       fmt::format("% of {} decisions changed by the shortlist", kDecisions)});
  }

  std::vector<Costs> with_few;
  std::vector<Costs> with_many;
  for (int round = 0; round < bench.rounds; ++round) {
    bench.progress(round + 2, bench.rounds + 2);
    const std::string newcomer = fmt::format("newcomer {}", round);
    with_few.push_back(MeasureCosts(few.path, bench, newcomer));
    with_many.push_back(MeasureCosts(many.path, bench, newcomer));
  }
  const auto ratio = [&](double Costs::*cost) {
    return Quantile(with_many, 0.5, cost).*cost / Quantile(with_few, 0.5, cost).*cost;
  };
  figures.insert(figures.end(),
                 {{"fps_percent", 100 * ratio(&Costs::fps),
                   "% of the frame rate, with 10,000 people against 10"},
                  {"start_times", ratio(&Costs::start_s), "times as long to start"},
                  // The key's spelling is public interface.
                  {"enrol_times", ratio(&Costs::enroll_s), "times as long to enroll one more"},
                  {"resident_mb", Quantile(with_many, 0.5, &Costs::resident_mb).resident_mb,
                   "MB resident with 10,000"}});
  return figures;
}

}  // namespace facetally
