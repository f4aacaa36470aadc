#include "gallery/train/strangers.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "pipeline/files/identify_file.h"
#include "pipeline/files/photo_faces.h"

namespace facetally {
namespace {

constexpr double kRateRounding = 1e-9;

Decision MostNamed(const std::vector<Decision>& decisions) {
  const auto most = std::ranges::min_element(decisions, {}, [](const Decision& decision) {
    return std::pair(decision.person() == 0,
                     decision.nearest ? decision.nearest->distance : kMaxDistance);
  });
  return most != decisions.end() ? *most : Decision();
}

}  // namespace

double ThresholdAllowing(std::vector<float> distances, std::size_t allowed) {
  if (allowed >= distances.size()) return std::numeric_limits<double>::infinity();
  std::ranges::sort(distances);
  return std::ceil(distances[allowed] * 1e4 - 1.5) / 1e4;
}

std::size_t AllowedAt(double rate, std::int64_t strangers) {
  return static_cast<std::size_t>(rate * static_cast<double>(strangers) + kRateRounding);
}

std::int64_t StrangersNeededFor(double rate) {
  return std::llround(std::ceil(1 / rate - kRateRounding));
}

StrangerFiles::StrangerFiles(std::vector<Media> files, MediaReader reader, const Progress& progress)
    : files_(std::move(files)), reader_(std::move(reader)), photo_faces_(files_.size()) {
  RunBatch(files_, reader_.pipeline.threads, progress, [&](std::size_t i, const Progress&) {
    if (!files_[i].is_photo()) return;
    photo_faces_[i] =
        FindProbeFaces(files_[i].ReadAsPhoto().picture, reader_.models, reader_.pipeline);
    for (FaceResult& face : photo_faces_[i]) face.crop.release();
  });
}

StrangerDecisions StrangerFiles::Identify(const Recogniser& recogniser,
                                          const Progress& progress) const {
  const RecogniserSlot slot(std::make_shared<Recogniser>(recogniser));
  StrangerDecisions most(files_.size());
  RunBatch(files_, reader_.pipeline.threads, progress, [&](std::size_t i, const Progress& within) {
    std::vector<Decision> decisions;
    if (files_[i].is_photo()) {
      std::ranges::transform(NamePhotoFaces(photo_faces_[i], recogniser),
                             std::back_inserter(decisions), &FaceResult::decision);
    } else {
      std::ranges::transform(IdentifyFile(files_[i], reader_, slot, within).tracks,
                             std::back_inserter(decisions), &TrackSummary::conclusion);
    }
    most[i] = MostNamed(decisions);
  });
  return most;
}

CalibrationResult Calibrate(const std::function<StrangerDecisions(double)>& identify,
                            double present, double rate) {
  CalibrationResult result;
  std::vector<std::size_t> strangers;
  std::vector<float> distances;
  for (std::size_t file = 0; const Decision& decision : identify(present)) {
    if (decision.nearest && decision.certainty == Certainty::kBeyondDoubt) {
      result.not_strangers.emplace_back(file, *decision.nearest);
    } else if (decision.nearest) {
      strangers.push_back(file);
      distances.push_back(decision.nearest->distance);
    }
    ++file;
  }
  result.strangers = std::ssize(strangers);
  const std::size_t allowed = AllowedAt(rate, result.strangers);
  result.too_few = allowed == 0;
  result.threshold = ThresholdAllowing(distances, allowed);
  if (result.too_few) result.threshold = std::min(result.threshold, present);

  // Which of a clip's faces are looked at depends on the threshold, so it is tried until it holds.
  while (true) {
    const StrangerDecisions decisions = identify(result.threshold);
    distances.clear();
    for (const std::size_t file : strangers) {
      const Decision& decision = decisions[file];
      if (decision.nearest && decision.person() != 0)
        distances.push_back(decision.nearest->distance);
    }
    result.accepted = std::ssize(distances);
    if (distances.size() <= allowed) return result;
    result.threshold = ThresholdAllowing(distances, allowed);
  }
}

}  // namespace facetally
