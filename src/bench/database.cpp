#include <future>

#include "bench/scratch_gallery.h"
#include "bench/suite.h"
#include "core/limits.h"
#include "gallery/train/fit.h"
#include "history/track_report.h"
#include "util/stopwatch.h"
#include "workspace/gallery_poller.h"

namespace facetally {
namespace {

constexpr int kPeopleAtCameras = 1000;
constexpr int kTracksPerStranger = 4;
constexpr int kReportsOfTrack = 3;  // When it is decided, when it joins a visit, and when it ends.
constexpr double kWritingS = 10;
// The sizes of real ones.
constexpr std::size_t kCropBytes = 10'000;
constexpr std::size_t kSceneBytes = 40'000;

// The user's database, for as long as it is filled with made-up people and sightings.
class ScratchDatabase {
 public:
  explicit ScratchDatabase(const Bench& bench) : gallery_(bench.config.gallery) {
    if (!gallery_.shared() || gallery_.CountPeople() > 0 || !gallery_.index().empty())
      throw InvalidArgument(
          "this suite needs an empty PostgreSQL gallery, which it fills and clears");
  }
  ScratchDatabase(const ScratchDatabase&) = delete;
  ScratchDatabase& operator=(const ScratchDatabase&) = delete;
  ~ScratchDatabase() {
    FailureOf([&] {
      gallery_.Write([&] {
        for (const std::string& source : gallery_.sightings().Sources())
          gallery_.expiry().Claim(source, {0, 0});
        gallery_.expiry().Apply({});
        for (const Person& person : gallery_.People()) gallery_.RemovePerson(person.id);
        FitEveryone(gallery_, {}, NoProgress);
      });
      gallery_.Scrub();
    });
  }

  Gallery& gallery() { return gallery_; }

 private:
  Gallery gallery_;
};

// Returns what made them up, for more.
SyntheticPeople FillAndFit(Gallery& gallery, int size, const Bench& bench,
                           const FaceModels& models) {
  SyntheticPeople synthetic(bench.gallery, models);
  Fill(gallery, size, bench.gallery, synthetic, models);
  gallery.Write([&] { FitEveryone(gallery, bench.config.training, NoProgress); });
  return synthetic;
}

struct SharingCosts {
  double fps = 0;
  double full_load_s = 0;
  double reload_s = 0;
};

// A process that follows the gallery and runs the video, and then hears of one more person.
SharingCosts MeasureSharing(const std::string& location, SyntheticPeople& synthetic,
                            const Bench& bench, const FaceModels& models) {
  SharingCosts costs;
  const auto load = [&](const Gallery& gallery, const Recogniser* earlier) {
    const Stopwatch watch;
    auto loaded = LoadRecogniser(gallery, models, bench.config.threshold, false, earlier);
    (earlier != nullptr ? costs.reload_s : costs.full_load_s) = watch.seconds();
    return loaded;
  };
  {
    std::atomic<bool> away = false;
    GalleryPoller watch(
        Gallery(location), load, [](const Warning& /*warning*/) {}, away);
    const PipelineSummary run =
        RunPipeline(*bench.Open(), models, watch.recogniser(), bench.config.pipeline, {});
    costs.fps = static_cast<double>(run.frames) / run.seconds;
    Gallery writer(location);
    writer.Write([&] {
      FitAfterGrowth(writer, std::array{synthetic.AddTo(writer)}, bench.config.training);
    });
    if (const std::exception_ptr failure = watch.Refresh()) std::rethrow_exception(failure);
  }
  return costs;
}

// One machine with one camera, whose tracks go through the code that stores real ones.
class SimulatedMachine {
 public:
  SimulatedMachine(int number, const Bench& bench, const std::vector<MeanFace>& people)
      : number_(number), gallery_(bench.config.gallery), people_(people), random_(number) {}

  // As many as a camera keeps, without their pictures.
  void WriteHistory(int count) {
    gallery_.WriteAtCameras([&] {
      const Sightings sightings = gallery_.sightings();
      for (int i = 0; i < count; ++i) {
        TrackReport report = NextTrack();
        if (report.sighting.person == 0)
          report.sighting.group = tracks_ * kProcessNumbers + number_;
        sightings.SetVisit(sightings.Put(report.sighting), VisitOfTrack(), "");
      }
    });
  }

  // Returns the time that each track took.
  std::vector<double> WriteFor(double seconds, const std::stop_token& stop) {
    std::vector<double> times_s;
    for (const Stopwatch whole; whole.seconds() < seconds && !stop.stop_requested();) {
      TrackReport report = NextTrack();
      report.crops.assign(4, {0, 1, {}, std::string(kCropBytes, 'c')});
      report.faces.assign(10, {report.sighting.centre});
      const Stopwatch watch;
      for (int i = 0; i < kReportsOfTrack; ++i) {
        gallery_.Refresh();
        StoreReport(gallery_, report, i > 0);
        report.visit.emplace().id = VisitOfTrack();
        report.visit->scene = std::make_shared<std::string>(kSceneBytes, 's');
      }
      times_s.push_back(watch.seconds());
    }
    return times_s;
  }

 private:
  VisitId VisitOfTrack() const { return tracks_ * kProcessNumbers + number_; }

  TrackReport NextTrack() {
    TrackReport report;
    Sighting& sighting = report.sighting;
    sighting.source = fmt::format("simulated {}", number_);
    sighting.label = fmt::format("{}#{}", sighting.source, ++tracks_);
    sighting.at_s = static_cast<double>(std::time(nullptr));
    sighting.threshold = 0.5;
    const MeanFace& person = people_[random_() % people_.size()];
    sighting.centre = person.embedding;
    if (random_() % kTracksPerStranger == 0) {
      std::ranges::shuffle(sighting.centre, random_);
    } else {
      sighting.person = sighting.nearest.person = person.person;
    }
    return report;
  }

  const int number_;
  Gallery gallery_;
  const std::vector<MeanFace>& people_;
  std::mt19937 random_;
  std::int64_t tracks_ = 0;
};

struct WritingRate {
  double tracks_per_s = 0;
  double slow_track_s = 0;
};

WritingRate WriteAtOnce(std::span<SimulatedMachine> machines, const std::stop_token& stop) {
  const Stopwatch watch;
  std::vector<std::future<std::vector<double>>> writers;
  for (SimulatedMachine& machine : machines)
    writers.push_back(
        std::async(std::launch::async, [&] { return machine.WriteFor(kWritingS, stop); }));
  std::vector<double> times_s{0};
  for (auto& writer : writers) std::ranges::copy(writer.get(), std::back_inserter(times_s));
  return {static_cast<double>(times_s.size() - 1) / watch.seconds(), Quantile(times_s, 0.99)};
}

// What the page's history asks.
double SecondsForHistory(const Gallery& gallery) {
  const Stopwatch watch;
  gallery.Read([&] {
    gallery.sightings().List({.limit = 100, .folded = true, .in_visits = true});
    gallery.sightings().LatestOfEach();
    gallery.sightings().Sources();
  });
  return watch.seconds();
}

}  // namespace

Figures MeasureShared(const Bench& bench) {
  ScratchDatabase database(bench);
  ScratchGallery file;
  const std::unique_ptr<FaceModels> models = bench.WarmModels();
  SyntheticPeople in_file = FillAndFit(file.gallery, kManyPeople, bench, *models);
  SyntheticPeople in_database = FillAndFit(database.gallery(), kManyPeople, bench, *models);
  std::vector<double> rates;
  std::vector<SharingCosts> costs;
  for (int round = 0; round < bench.rounds; ++round) {
    bench.progress(round, bench.rounds);
    const double file_fps = MeasureSharing(file.path, in_file, bench, *models).fps;
    costs.push_back(MeasureSharing(bench.config.gallery, in_database, bench, *models));
    rates.push_back(costs.back().fps / file_fps);
  }
  const double full_s = Quantile(costs, 0.5, &SharingCosts::full_load_s).full_load_s;
  const double reload_s = Quantile(costs, 0.5, &SharingCosts::reload_s).reload_s;
  return {{"fps_percent", 100 * Quantile(rates, 0.5),
           "% of a file's frame rate, with 10,000 people in PostgreSQL"},
          {"full_load_s", full_s, "s to load them all"},
          {"reload_percent", 100 * reload_s / full_s, "% of that to catch up with one enrollment"}};
}

Figures MeasureWriters(const Bench& bench) {
  ScratchDatabase database(bench);
  FillAndFit(database.gallery(), kPeopleAtCameras, bench,
             FaceModels(bench.pack, bench.config.runtime));
  const std::vector<MeanFace> people = database.gallery().MeanFaces();
  std::vector<SimulatedMachine> machines;
  machines.reserve(bench.sources);
  for (int i = 0; i < bench.sources; ++i) {
    bench.progress(i, bench.sources);
    machines.emplace_back(i, bench, people)
        .WriteHistory(bench.config.sightings.count.value_or(Retention().count));
  }
  std::vector<double> alone;
  std::vector<WritingRate> together;
  for (int round = 0; round < bench.rounds; ++round) {
    bench.progress(round, bench.rounds);
    alone.push_back(WriteAtOnce(std::span(machines).first(1), bench.stop).tracks_per_s);
    together.push_back(WriteAtOnce(machines, bench.stop));
  }
  const WritingRate usual = Quantile(together, 0.5, &WritingRate::tracks_per_s);
  return {{"tracks_per_s", usual.tracks_per_s,
           fmt::format("tracks a second from {} machines, each in three reports", bench.sources)},
          {"times_one_machine", usual.tracks_per_s / Quantile(alone, 0.5),
           "times what one machine can write"},
          {"slow_track_s", usual.slow_track_s, "s for a track, at the 99th percentile"},
          {"history_s", SecondsForHistory(database.gallery()), "s to read the page's history"}};
}

}  // namespace facetally
