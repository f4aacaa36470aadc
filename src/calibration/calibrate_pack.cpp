#include "calibration/calibrate_pack.h"

#include <filesystem>
#include <set>

#include "util/output_file.h"

namespace facetally {
namespace {

// With fewer, the strangers who come nearest are too few to draw a line through.
constexpr std::size_t kLeastPeople = 2 * std::size_t{kPeopleOfThreshold};
constexpr int kLeastProbes = 50;
constexpr int kLeastStrangers = 300;
// As a share of the threshold. A pack that aligns unsteadily needs many samples all the more.
constexpr double kMostDuplicate = 0.05;

// Before they are read, every file counts.
void RequireEnough(std::span<const LabelledFile> files, bool read) {
  std::set<int> people;
  int probes = 0;
  int strangers = 0;
  for (const LabelledFile& file : files) {
    if (read && !file.has(0)) continue;
    if (file.enrolled) {
      people.insert(file.person);
    } else {
      ++(file.is_stranger() ? strangers : probes);
    }
  }
  if (people.size() >= kLeastPeople && probes >= kLeastProbes && strangers >= kLeastStrangers)
    return;
  throw BadInput(
      "too little data, so nothing was changed: calibrating takes {} enrolled people, {} probes "
      "and {} strangers{}, and there are {}, {} and {}",
      kLeastPeople, kLeastProbes, kLeastStrangers, read ? " with a usable face" : "", people.size(),
      probes, strangers);
}

std::vector<LabelledFile> FilesIn(const std::vector<std::string>& data) {
  std::vector<LabelledSet> sets;
  std::set<std::filesystem::path> seen;
  for (const std::string& folder : data) {
    const std::vector<LabelledSet> found = LabelledSetsIn(folder);
    if (found.empty()) {
      throw BadInput(
          "{} must have the folders enroll, probe and strangers, or hold folders that do", folder);
    }
    // A file that was given twice could be both fitted and held out.
    std::ranges::copy_if(found, std::back_inserter(sets), [&](const LabelledSet& set) {
      return seen.insert(std::filesystem::canonical(set.enroll)).second;
    });
  }
  return ListLabelled(sets);
}

}  // namespace

PackCalibration CalibratePack(const std::string& folder, const std::vector<std::string>& data,
                              const Config& config, const Monitor& monitor) {
  namespace fs = std::filesystem;
  if (!fs::is_directory(folder))
    throw BadInput("{} is not a folder; give the one that holds the pack's files", folder);
  Manifest manifest = Pack::ManifestIn(folder);
  // Nothing of an earlier fit has a say. This threshold only follows the faces in clips.
  manifest.lengths = {};
  manifest.distances = {.threshold = DistanceScale().same_person};
  const Pack unfitted(folder, manifest);
  std::vector<LabelledFile> files = FilesIn(data);
  RequireEnough(files, /*read=*/false);
  PackCalibration result{fs::path(folder) / kManifestFile, "", 0, {}};
  OutputFile output(result.manifest, monitor.stop);  // It fails now, if it is going to.

  const auto reader = [&](const FaceModels& models) {
    return MediaReader{models, config.source, config.pipeline, monitor.stop};
  };
  const NetworkTraits traits = MeasureNetwork(files, reader(FaceModels(unfitted, config.runtime)),
                                              monitor.Stage("Measuring the network"));
  manifest.lengths = traits.lengths;
  ReadLabelled(files, reader(FaceModels(Pack(folder, manifest), config.runtime)), monitor);
  RequireEnough(files, /*read=*/true);
  manifest.distances = FitDistances(files, monitor.Stage("Fitting"));
  manifest.distances.duplicate =
      std::min(traits.duplicate, kMostDuplicate * manifest.distances.threshold);
  result.threshold = manifest.distances.threshold;
  result.held_out = TryHeldOut(files, manifest.distances);

  monitor.ThrowIfStopped();
  output.Write("# `models calibrate` fitted the lengths and the distances.\n" +
               ManifestText(manifest));
  if (fs::exists(result.manifest)) {  // It may have the user's comments.
    result.earlier = result.manifest + ".old";
    for (int n = 2; fs::exists(result.earlier); ++n)
      result.earlier = fmt::format("{}.old{}", result.manifest, n);
    fs::copy_file(result.manifest, result.earlier);
  }
  output.Commit();
  return result;
}

}  // namespace facetally
