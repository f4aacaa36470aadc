#include <cmath>
#include <set>

#include "bench/rtsp_cameras.h"
#include "bench/scratch_gallery.h"
#include "engine/watch.h"
#include "gallery/train/fit.h"
#include "util/json.h"
#include "util/log.h"
#include "util/sleep.h"

namespace facetally {
namespace {

constexpr int kDoors = 2;
constexpr double kSettleS = 15;
constexpr double kDecodingS = 10;

struct Watched {
  double percent_of_core = 0;
  double peak_mb = 0;  // From the start.
  // At each door in each period: when in that its visits were announced.
  std::map<std::pair<std::string, int>, std::vector<double>> arrivals_s;

  double visits() const {
    double count = 0;
    for (const auto& [place, times] : arrivals_s) count += static_cast<double>(times.size());
    return count;
  }
};

Config ConfigFor(const Bench& bench, const RtspCameras& cameras, const std::string& gallery,
                 int quiet, int doors, bool substreams) {
  Config config;
  config.gallery = gallery;
  config.models = bench.pack.location();
  config.threads = bench.config.threads;
  config.runtime = bench.config.runtime;
  for (int i = 0; i < doors + quiet; ++i) {
    const std::string camera = i < doors ? "door" : "quiet";
    config.sources.push_back({.name = fmt::format("{} {}", camera, i),
                              .address = cameras.large(camera),
                              .substream = substreams ? cameras.small(camera) : "",
                              .visits = {.gap_s = 5}});
  }
  return config;
}

// Watches as `run` does, and measures for a whole number of periods once all has settled.
Watched WatchCameras(const Bench& bench, const RtspCameras& cameras, Config config,
                     const WarningHandler& warn) {
  constexpr double kPeriodS = RtspCameras::kPeriodS;
  ResetPeakResident();
  Workspace workspace(std::move(config), Workload::kCameras, nullptr, warn, bench.stop);
  Watch watch(workspace, {}, bench.stop);
  const std::unique_ptr<Visits> visits = watch.FollowVisits();
  Watched watched;
  const bool whole = watch.Run({bench.stop}, [&] {
    const double from_s = std::ceil((cameras.seconds() + kSettleS) / kPeriodS) * kPeriodS;
    SleepFor(from_s - cameras.seconds(), bench.stop);
    const double cpu_s = CpuSeconds();
    std::int64_t heard = visits->feed().count();
    double now_s = 0;
    while (now_s < bench.rounds * kPeriodS) {
      const auto lines = visits->feed().Listen(heard).value_or(std::vector<std::string>());
      now_s = cameras.seconds() - from_s;
      for (const std::string& line : lines) {
        // A video that passes through a room may well be taken for a picture.
        const Json event = Json::parse(line);
        if (event["event"] == "arrived" || event["event"] == "picture") {
          watched.arrivals_s[{event["source"], static_cast<int>(now_s / kPeriodS)}].push_back(
              std::fmod(now_s, kPeriodS));
        }
      }
      bench.progress(now_s, bench.rounds * kPeriodS);
    }
    watched.percent_of_core = 100 * (CpuSeconds() - cpu_s) / now_s;
    watched.peak_mb = PeakResidentMb();
    watch.Stop();
  });
  if (!whole) throw BadInput("the made-up cameras could not be watched");
  return watched;
}

double DecodingPercentOfCore(const Bench& bench, const std::string& address) {
  const std::unique_ptr<Source> stream = OpenSource(address, {}, bench.stop);
  stream->Read();
  const double cpu_s = CpuSeconds();
  const Stopwatch watch;
  while (watch.seconds() < kDecodingS && stream->Read()) {
  }
  return 100 * (CpuSeconds() - cpu_s) / watch.seconds();
}

}  // namespace

Figures MeasureCameras(const Bench& bench) {
  const RtspCameras cameras(bench.video, bench.stop);
  ScratchGallery people;
  {
    const FaceModels models(bench.pack, bench.config.runtime);
    SyntheticPeople none(bench.gallery, models);
    Fill(people.gallery, static_cast<int>(bench.gallery.CountPeople()), bench.gallery, none,
         models);
    people.gallery.Write([&] { FitEveryone(people.gallery, bench.config.training, NoProgress); });
  }
  std::set<std::string> said;
  std::mutex mutex;
  const auto watch = [&](int quiet, int doors, bool substreams) {
    return WatchCameras(bench, cameras,
                        ConfigFor(bench, cameras, people.path, quiet, doors, substreams),
                        [&](const Warning& warning) {
                          const std::scoped_lock lock(mutex);
                          if (said.insert(warning.cause).second)
                            log::Write(LogLevel::kWarning, warning.cause);
                        });
  };
  const Watched house = watch(std::max(bench.sources - kDoors, 0), kDoors, true);
  const double quiet = watch(bench.sources, 0, true).percent_of_core / bench.sources;
  const Watched decoded = watch(0, kDoors, false);
  const double decoding = DecodingPercentOfCore(bench, cameras.large("quiet"));

  std::vector<double> delays_s;
  for (const auto& [place, times] : decoded.arrivals_s) {
    if (const auto found = house.arrivals_s.find(place); found != house.arrivals_s.end())
      delays_s.push_back(found->second.front() - times.front());
  }
  const auto delay_s = [&](double share) {
    return delays_s.empty() ? std::nullopt : std::optional(Quantile(delays_s, share));
  };
  return {{"decoding_percent", decoding, "% of a core to decode a quiet camera's large stream"},
          {"quiet_percent", quiet, "% of a core to watch it with its substream"},
          {"times_decoding", quiet / decoding, "times decoding"},
          {"cameras", std::max(bench.sources, kDoors), "cameras, of which people pass two"},
          {"cameras_percent", house.percent_of_core, "% of a core for all of them"},
          {"resident_mb", house.peak_mb, "MB resident at most"},
          {"visits", house.visits(), "visits announced"},
          {"visits_without", decoded.visits(), "by those two alone, without substreams"},
          {"delay_s", delay_s(0.5), "s later than those, as a median"},
          {"longest_delay_s", delay_s(1), "s later at most"}};
}

}  // namespace facetally
